/** Every released commit, oldest first. To add a release, add its line. */
export const RELEASES: readonly string[] = [
  '07077efd689dc98b36f2ad7e38a16dcc02d2e2e2', // format 1
];
