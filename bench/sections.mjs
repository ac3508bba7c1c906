// Sections to try the density score on. Their labels are model-labelled, and the same model wrote
// the score.
const rows = (names, ...all) =>
  all.map((cells) =>
    Object.fromEntries(names.split(',').map((name, index) => [name, cells[index]])),
  )

export const DIARIES = {
  'dated table': rows(
    'date,note',
    ['2026-03-01', 'Fixed the flaky login test'],
    ['2026-03-02', 'Looked into slow exports'],
    ['2026-03-04', 'Cache is warm again'],
    ['2026-03-09', 'Met the billing team about refunds'],
  ),
  'dated lines': [
    '2026-01-05: tried the new parser',
    '2026-01-06: parser still slow',
    '2026-01-08: switched to streaming',
    '2026-01-12: shipped it',
  ],
  'first person, no dates': [
    'I tried to bump the driver and it broke',
    'We decided to wait for the patch',
    'Turns out the pool was too small',
    'I finally got it working',
  ],
  'past tense, no dates': [
    'Added retries to the mailer',
    'Removed the old cron job',
    'Found a leak in the worker',
    'Wrote up the incident',
  ],
  'keyed by date': {
    '2026-05-01': 'kickoff call',
    '2026-05-03': 'first draft out',
    '2026-05-07': 'review notes in',
    '2026-05-08': 'second draft out',
  },
  'terse heartbeats': rows(
    'at,status',
    ...[1, 2, 3, 4, 5].map((day) => [`2026-06-0${day}T02:00:00Z`, 'nightly sync ok']),
  ),
  'one paragraph':
    'Today we moved the queue. Yesterday it dropped two jobs. I checked the logs and found nothing. Then restarted the broker twice.',
  'written dates': [
    'Mar 3 - demo for sales',
    'Mar 5 - demo feedback',
    'Mar 11 - pricing page live',
    '2 April - first paid user',
  ],
  'numbered sessions': [
    'Session 1: set up the repo',
    'Session 2: schema and seeds',
    'Session 3: auth, half done',
    'Session 4: auth done',
  ],
  'id before date': rows(
    'id,when,what',
    ['e1', '04/02/2026', 'rolled back release 41'],
    ['e2', '06/02/2026', 'second try at 41'],
    ['e3', '09/02/2026', 'paged for disk space'],
  ),
  'date last': rows(
    'note,date',
    ['Renamed the staging bucket', '2026-02-01'],
    ['Asked legal about retention', '2026-02-03'],
    ['Deleted the unused keys', '2026-02-10'],
  ),
  'author before date': rows(
    'who,date,note',
    ['ops', '2026-08-03', 'Disk alerts again'],
    ['web', '2026-08-04', 'New banner is live'],
    ['ops', '2026-08-07', 'Quiet night, no pages'],
  ),
  'epoch times': rows(
    'ts,event',
    [1780000000, 'order 12 is late'],
    [1780003600, 'courier has it'],
    [1780090000, 'order 12 at the door'],
  ),
  'clock times': [
    '14:02 first report of slow pages',
    '14:10 cache is cold',
    '14:31 cache warm, pages fine',
  ],
  'dates with lists': {
    '2026-09-01': ['planning', 'search work'],
    '2026-09-02': ['search tests'],
    '2026-09-04': ['retro'],
  },
  'dated next steps': rows(
    'date,next',
    ['2026-10-05', 'Write the release notes'],
    ['2026-10-06', 'Ask for a review'],
    ['2026-10-08', 'Check the dashboards'],
  ),
  'ordinals and weekdays': [
    'June 1st: new laptop day',
    'June 2nd: access at last',
    'Thu: first change in review',
  ],
  'third person': [
    'The customer cancelled the order',
    'Finance approved a refund',
    'The import failed again',
  ],
  'Markdown log':
    '## 2026-07-01\n- Fixed the pager link\n- Merged the docs branch\n## 2026-07-02\n- Deployed search to staging\n- Updated two runbooks',
  German: [
    '12.03.2026 Datenbank umgezogen',
    '13.03.2026 Index fehlt noch',
    '17.03.2026 Alles wieder schnell',
  ],
}

export const STABLE = {
  'plain rules': [
    'Never push to main',
    'Always run the tests',
    'Ask before deleting data',
    'Keep commits small',
  ],
  'rules with one start date': rows(
    'since,rule',
    ['2026-01-01', 'Refunds over 500 need approval'],
    ['2026-01-01', 'Invoices go out on the first'],
    ['2026-01-01', 'Discounts end at 20 percent'],
  ),
  'rules with their own dates': rows(
    'rule,since',
    ['Passwords must have 14 characters', '2024-02-01'],
    ['Keys should rotate yearly', '2025-06-11'],
    ['Never share accounts', '2023-01-09'],
  ),
  'rules alike in wording': [
    'Agents must not read the billing table',
    'Agents must not read the payroll table',
    'Agents must not read the audit table',
    'Agents must not write the billing table',
  ],
  'passive rules': [
    'Signed commits are required on main',
    'Logs are kept for 30 days',
    'Access is reviewed each quarter',
    'Secrets live in the vault',
  ],
  'rules about weekdays': [
    'No deploys on Friday',
    'Always restore a backup on Monday',
    'Releases must wait until Tuesday',
  ],
  'registry with dates': rows(
    'id,owner,added',
    ['shop', 'web', '2024-01-08'],
    ['billing', 'finance', '2024-09-30'],
    ['search', 'web', '2025-04-17'],
    ['mailer', 'ops', '2025-11-02'],
  ),
  glossary: {
    ARR: 'Revenue that recurs each year',
    churn: 'Customers who leave in a period',
    SKU: 'One sellable variant',
    NPS: 'A loyalty score',
  },
  settings: {
    region: 'eu-north',
    created: '2025-02-02',
    retries: 3,
    owner: 'platform',
    tier: 'gold',
  },
  runbook: [
    'Stop the writers',
    'Take a snapshot',
    'Run the migration',
    'Check the row counts',
    'Start the writers',
  ],
  'architecture facts':
    'The shop talks to one Postgres primary. Search is rebuilt from it nightly. Mail goes through a hosted relay. Images sit in object storage.',
  'participles first': rows(
    'id,purpose',
    ['kv', 'Shared cache for carts'],
    ['pg', 'Managed database for orders'],
    ['rg', 'Used for searching code'],
  ),
  'effective dates': rows(
    'id,effective,rule',
    ['T1', '2024-03-01', 'Trains before flights'],
    ['T2', '2025-01-01', 'Hotels up to 150 a night'],
    ['T3', '2025-08-01', 'Receipts within a month'],
  ),
  'dated versions': rows(
    'id,role',
    ['model-4-2024-08-06', 'default one'],
    ['model-5-2025-02-11', 'hard tasks'],
    ['2025-06-01', 'trial'],
  ),
  timetable: { monday: '08:00-16:00', tuesday: '08:00-16:00', wednesday: '08:00-12:00' },
  'rules with conditions': [
    'If the user asked for JSON, add no prose',
    "Use today's date in file names",
    'Never assume today is a weekday',
  ],
  contacts: rows(
    'team,channel',
    ['ops', 'ops-alerts'],
    ['web', 'web-dev'],
    ['finance', 'finance-help'],
  ),
}
