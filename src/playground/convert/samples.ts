const tickets = [
  'Login fails on Safari',
  'Export is slow',
  'Typo in the invoice',
  'Search misses plurals',
  'Avatar is cropped',
  'Webhook fires twice',
  'Dark mode flickers',
  'CSV import drops a row',
].map((title, index) => ({
  id: 4101 + index,
  title,
  state: 'open',
  url: `https://api.example.com/v2/tickets/${4101 + index}`,
  author: { login: ['ada', 'bo', 'cy'][index % 3], type: 'user' },
  labels: index % 3 === 0 ? ['bug'] : [],
  ...(index % 4 === 1 && { due: `2027-01-1${index}` }),
}))

export const SAMPLES: Record<string, string> = {
  'An API answer': JSON.stringify({ total: tickets.length, tickets }, null, 2),
  'A spreadsheet': 'Stock, January\n\nsku;name;price\n007;Bolt;1,5\n112;Nut;0,25\n340;Washer;0,1\n',
  'Broken TOON':
    'tags:\n  - red\n  - blue\nsteps[N]:\n  build\n  note: ship on Friday\ndebug: False\n',
}
