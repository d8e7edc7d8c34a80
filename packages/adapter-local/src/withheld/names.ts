// What a name alone says of a file. Each name counts at any depth, and in any letter case.

/** The first of the `denied` patterns, which hold in every folder. */
export const ENV_FILES = [
  ...['.env', '.env.*'],
  ...['example', 'sample', 'template', 'dist'].flatMap((kind) => [
    `!.env.${kind}`,
    `!.env.*.${kind}`,
  ]),
];

/** Files that hold secrets. `*` stands for any part of one name. */
export const SECRET_FILES = [
  // Variables and tokens
  ...['.envrc', '.envrc.local', '*.env', '.dev.vars', '.secrets', '*.token', '.vault-token'],
  ...['.env-*', '.env_*', '.dev.vars.*', '.flaskenv', '.Renviron', '.vault_pass', '.sentryclirc'],
  ...['.netrc', '_netrc', '.git-credentials', '.pypirc', '.pgpass', '.my.cnf', '.htpasswd'],
  ...['.s3cfg', '.boto', '.dockercfg', '.terraformrc', '.claude.json', '.credentials.json'],
  ...['credentials.json', 'client_secret*.json', 'kubeconfig', '*.kubeconfig', 'secrets.toml'],
  ...['secrets.json', 'secrets.yaml', 'secrets.yml', '*.tfstate', '*.tfstate.backup'],
  ...['.docker/config.json', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials'],
  ...['.m2/settings.xml', '.gradle/gradle.properties', '.composer/auth.json', '.codex/auth.json'],
  ...['.terraform.d/credentials.tfrc.json', '.cache/huggingface/token', '.config/git/credentials'],
  // Private keys
  ...['id_rsa', 'id_dsa', 'id_ecdsa', 'id_ed25519', 'id_ecdsa_sk', 'id_ed25519_sk'],
  ...['*.key', '*.p12', '*.pfx', '*.ppk', '*.jks', '*.keystore', '*.kdbx', '*.keytab'],
  // What people have typed
  ...['.*_history', '.histfile', '.zhistory', 'fish_history', '.viminfo'],
];

/** Folders of secrets, most of them from a home folder. */
export const SECRET_FOLDERS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.oci', '.password-store', '.secrets', '.pki'],
  ...['gh', 'glab-cli', 'gcloud', 'op', 'rclone', 'sops'].map((name) => `.config/${name}`),
  ...['.local/share/keyrings', '.local/state/tollgate', 'Library/Keychains', 'Library/Cookies'],
  // Browsers and mail
  ...['.mozilla', '.thunderbird', 'snap/firefox', 'snap/chromium', 'Library/Safari'],
  ...['google-chrome', 'chromium', 'BraveSoftware', 'microsoft-edge'].map(
    (name) => `.config/${name}`,
  ),
  ...['Google/Chrome', 'Firefox', 'BraveSoftware', 'Microsoft Edge', 'tollgate'].map(
    (name) => `Library/Application Support/${name}`,
  ),
  ...['AppData/Local/*/*/User Data', 'AppData/Roaming/Mozilla'],
];

/** In the user's own home folder these are hidden as well, wherever they are links to. */
export const HOME_SECRETS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.config'],
  ...['.netrc', '.npmrc', '.pypirc', '.git-credentials'],
];

const anyOf = (names: readonly string[]): string =>
  `(?:^|/)(?:${names.join('|').replaceAll('.', '\\.').replaceAll('*', '[^/]*')})`;

/** What editors and people add to the name of a copy. */
export const COPY_SUFFIX = /(?:~|\.(?:bak|backup|old|orig|save|swp))$/i;

/** Each of these takes a relative path with `/`. */
export const SECRET_FILE = new RegExp(`${anyOf(SECRET_FILES)}$`, 'i');
export const IN_SECRET_FOLDER = new RegExp(`${anyOf(SECRET_FOLDERS)}(?:/|$)`, 'i');
export const IN_DATA_FOLDER = /(?:^|\/)\.tollgate(?:\/|$)/i;
export const EXAMPLE = /(?:^|[/._-])(?:example|sample|template)(?:\.[^/.]+)?$/i;

/** What others have published, test data and git's own files hold none of the user's secrets. */
export const IN_PUBLIC_FOLDER =
  /(?:^|\/)(?:node_modules|site-packages|\.git|(?:__)?fixtures?(?:__)?|test[-_]?data)(?:\/|$)/i;

/** A key here is made for the tests, which cannot run without it. */
export const IN_TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|spec)\//i;

/** Programs need these settings, so they are withheld only while they hold a credential. */
export const PACKAGE_SETTINGS =
  /(?:^|\/)(?:\.npmrc|\.yarnrc(?:\.yml)?|\.gitconfig|pip\.conf|nuget\.config)$/i;

/** The files that SQLite and a journal keep beside a database. */
export const BESIDE_DATABASE = /(?:-wal|-shm|-journal|\.key|\.key\.new)$/i;

/** Source code, prose and media are never searched for keys, which keeps a large tree quick. */
export const SOURCE_OR_MEDIA =
  /\.(?:[cm]?[jt]sx?|map|vue|svelte|s?css|html?|mdx?|rst|pyi?|pyc|rb|go|rs|java|class|kt|scala|swift|cs|php|[ch](?:pp)?|cc|[aod]|so|rlib|rmeta|png|jpe?g|gif|webp|svg|ico|woff2?|ttf)$/i;
