export const TOKENS = { lead: 'a'.repeat(32), auditor: 's'.repeat(32) };

export const MARKUP =
  '<img src=x onerror="document.title=1"><script>document.title=1</script><b>bold</b>';

export const NOTES = '# Customer 88\n\nCustomer since 2023\nOrder 1042: disputed\n';

export const TASKS = {
  refund: 'Order 1042 was charged twice. Put it right.',
  markup: `Read this review: ${MARKUP}`,
  question: 'Send a replacement for the broken lamp.',
  edit: 'Extend the returns window for the holidays.',
};

const order = '1042';
const step = (text, ...calls) => ({ text, calls: calls.map(([name, args]) => ({ name, args })) });

/** What the scripted model says at each step of each task. */
export const SCRIPTS = {
  [TASKS.refund]: [
    step('', ['get_order', { order }], ['get_charges', { order }], ['get_tickets', { order }]),
    step('The card was charged twice, one second apart. I will refund it.', [
      'refund',
      { order, amount: 250 },
    ]),
    step('', [
      'write_file',
      {
        path: 'customer-88.md',
        content: NOTES.replace('disputed', 'second charge of $125 refunded'),
      },
    ]),
    step('I will leave the notes alone, and add the credit.', [
      'give_credit',
      { order, amount: 10 },
    ]),
    'The second charge is refunded, and the customer has $10 of credit.',
  ],
  [TASKS.markup]: [
    step(MARKUP, ['get_review', { order: MARKUP }], ['view_image', { path: 'photo.png' }]),
    step('', ['write_file', { path: 'report\u202Etxt.sh', content: MARKUP }]),
    'Left as it was.',
  ],
  [TASKS.question]: [
    step('', ['ask_user', { question: 'The brass lamp is sold out. Shall I send the black one?' }]),
    'The black one is on its way.',
  ],
  [TASKS.edit]: [
    step('', [
      'edit_file',
      {
        path: 'returns.md',
        old_text: '## Returns\nWithin 30 days.',
        new_text: '## Returns\nWithin 60 days, until January.',
      },
    ]),
  ],
};
