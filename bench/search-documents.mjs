// The memory of an invented parcel company's platform team, for the `search` suite.
// An object is stored as TOON, and a string as a text document.

/** Rows from lines whose cells are separated by bars. The first line names the columns. */
function rows([text]) {
  const [columns, ...lines] = text
    .trim()
    .split('\n')
    .map((line) => line.trim().split('|'))
  return lines.map((cells) => Object.fromEntries(columns.map((name, at) => [name, cells[at]])))
}

const incident = (title, cause, timeline, actions) => ({ title, cause, timeline, actions })

export const documents = {
  services: {
    services: rows`id|language|host|purpose
    labeler|Go|app1|Renders shipping labels as PDF and ZPL
    quote|Rust|app2|Prices a parcel from its weight and zone
    tracker|Kotlin|app3|Collects scan events from carriers
    notifier|TypeScript|app1|Sends delivery emails and text messages
    geocoder|Python|app4|Turns street addresses into coordinates
    ledger|Java|app2|Books charges and refunds by double entry`,
  },
  'infra/hosts': {
    hosts: rows`id|site|address|note
    db1|Frankfurt|10.4.0.11|Postgres primary with 256 GB of memory
    db2|Dublin|10.5.0.11|Postgres standby, replicated asynchronously
    cache1|Frankfurt|10.4.0.21|Redis for sessions and rate limits
    bastion|Frankfurt|10.4.0.2|The only way in by SSH
    ci1|Helsinki|10.6.0.5|Build runner whose fan is failing`,
  },
  'infra/backups': {
    jobs: rows`id|schedule|kept|target
    pg-base|nightly at 02:30|35 days|Base backup of Postgres to cold storage
    pg-wal|continuous|7 days|Write-ahead log for point-in-time recovery
    labels|weekly on Sunday|13 months|Printed labels, for customs audits
    wiki|monthly|2 years|Export of the internal wiki`,
  },
  'infra/domains': {
    domains: rows`name|expires|use
    parcels.example|2027-03-14|Public website and checkout
    track.example|2026-11-02|Short tracking links in text messages
    parcels-status.example|2027-08-30|Status page, hosted outside our network`,
  },
  'infra/queues': {
    queues: rows`id|consumer|retries|note
    scan-events|tracker|8|Partitioned by tracking number to keep order
    outbound-mail|notifier|5|Dead letters are reviewed on Mondays
    refunds|ledger|0|Never retried automatically, to avoid paying twice`,
  },
  'infra/alerts': {
    alerts: rows`id|condition|severity
    replica-lag|Standby is more than 90 seconds behind|page
    disk-filling|A volume will be full within 6 hours|ticket
    cert-expiry|A TLS certificate expires within 21 days|ticket
    checkout-errors|Over 2% of payments fail for 5 minutes|page`,
  },
  'config/gateway': {
    timeouts: { connectSeconds: 3, readSeconds: 25, idleSeconds: 120 },
    rateLimits: { anonymousPerMinute: 60, partnerPerMinute: 1800 },
    uploads: { maxSize: '12 MB', allowedTypes: ['pdf', 'png', 'csv'] },
  },
  'config/flags': {
    flags: rows`id|rollout|meaning
    locker-pickup|25%|Offer parcel lockers at checkout
    carbon-estimate|100%|Show emissions beside each shipping option
    new-address-form|5%|Autocomplete the address while typing
    sunday-delivery|0%|Waiting for the works council to agree`,
  },
  rules: {
    rules: rows`id|rule
    freeze|No deploys between Black Friday and the second of January
    review|A schema migration needs two approvals
    friday|Risky changes ship before Thursday noon
    secrets|Credentials live in the vault, never in environment files
    logs|Recipient names and phone numbers must not be logged`,
  },
  'policies/retention': {
    periods: rows`data|period|reason
    Invoices|10 years|Tax law
    Delivery photos|30 days|Disputes over missing parcels
    Courier GPS traces|72 hours|Agreement with the works council
    Support chats|18 months|Training and quality checks`,
  },
  'policies/expenses': {
    travel: 'Take the train for any journey under six hours.',
    hotels: 'Up to 140 euros a night, or 190 in London and Zurich.',
    learning: 'Each engineer has 1,500 euros a year for books and conferences.',
    equipment: 'Laptops are replaced after four years.',
  },
  'policies/access': {
    roles: rows`id|may|granted_by
    support|View shipments and resend notifications|Support lead
    finance|Issue refunds above 200 euros|Head of finance
    break-glass|Write to the production database for one hour|Incident commander`,
  },
  'team/oncall': {
    handover: 'The rotation changes on Tuesday at 10:00.',
    escalation: 'An unacknowledged page goes to the secondary after 12 minutes.',
    compensation: 'A night with a page earns half a day off.',
  },
  'team/meetings': {
    meetings: rows`name|when|purpose
    Triage|Monday 09:30|Sort new bugs by customer impact
    Design review|Wednesday 14:00|Discuss proposals circulated two days earlier
    Retrospective|Last Friday of the month|Pick one habit to change`,
  },
  glossary: {
    terms: {
      manifest: { meaning: 'The end-of-day list of parcels handed to a carrier' },
      'dim weight': { meaning: 'Volume divided by 5000, charged when above the real weight' },
      RTS: { meaning: 'Return to sender, after three failed delivery attempts' },
      linehaul: { meaning: 'Overnight trucking between two depots' },
    },
  },
  carriers: {
    carriers: rows`id|region|cutoff|quirk
    nordfrakt|Scandinavia|16:30|Accepts manifests only over SFTP
    velopost|City centres|13:00|Cargo bikes, nothing heavier than 15 kg
    iberexpress|Spain and Portugal|17:45|Reports timestamps without a time zone
    alpenkurier|Switzerland|15:00|Needs a customs invoice in triplicate`,
  },
  customers: {
    accounts: rows`id|trade|plan|note
    c-104|Bookshop chain|Enterprise|Pays by invoice within 60 days
    c-221|Wine merchant|Growth|Requires an age check at the door
    c-305|Online pharmacy|Enterprise|Insulin must stay between 2 and 8 degrees
    c-418|Furniture maker|Starter|Threatened to leave over damaged tables`,
  },
  vendors: {
    vendors: rows`service|yearly_cost|renewal|note
    Text messages|84,000|April|Billed for each segment of 160 characters
    Map tiles|31,000|September|Three months of notice to cancel
    Error tracking|9,600|January|Events are sampled above a million a month`,
  },
  pricing: {
    surcharges: rows`id|amount|applies
    island|6.50|Addresses reached by ferry
    bulky|14.00|Any side longer than 120 cm
    correction|3.20|The carrier had to fix a wrong address
    peak|0.90|Every parcel in November and December`,
  },
  'api/errors': {
    errors: rows`code|status|meaning
    E1021|422|The postcode does not match the city
    E1044|409|The label was already voided
    E2003|402|The prepaid balance is used up
    E3310|451|The destination is under sanctions`,
  },
  'api/versions': {
    versions: rows`id|state|note
    v1|retired|XML only, switched off in June 2025
    v2|deprecated|Sunset on 2027-01-31, with 14 partners left
    v3|current|Cursor pagination and signed webhooks`,
  },
  decisions: {
    decisions: rows`id|choice|reason
    adr-1|Postgres over MongoDB|Billing needs transactions across tables
    adr-2|One repository|Shared types kept drifting apart
    adr-3|No Kubernetes|Six services do not justify running a cluster
    adr-4|Money as integer cents|Floating point lost a cent on split refunds
    adr-5|UUIDv7 for shipments|Sequential numbers revealed our volume to competitors`,
  },
  roadmap: {
    items: rows`quarter|goal|blocker
    Q1|Returns without a printer, by QR code|Shop scanners need new firmware
    Q2|Launch in Poland|Cash on delivery is not built
    Q3|One-hour delivery windows|The arrival model is too inaccurate`,
  },
  bugs: {
    bugs: rows`id|state|summary
    4411|open|Umlauts print as question marks on thermal printers
    4460|open|The tracking page flickers in Safari
    4472|fixed|CSV import drops leading zeros from postcodes
    4503|open|Discount codes can be applied twice in two tabs`,
  },
  experiments: {
    experiments: rows`id|change|result
    x-12|Preselect the cheapest option|Conversion rose 1.8%
    x-13|Show the courier on a live map|Support calls fell by a fifth
    x-14|Ask for a tip after delivery|Stopped early after complaints`,
  },
  journal: {
    focus: 'Move the last partners to v3 before the sunset.',
    entries: rows`date|note
    2026-09-01|Upgraded Postgres to 17; the planner now skips the zone index
    2026-09-04|Halved the build time by caching Gradle dependencies
    2026-09-09|The flaky checkout test depended on the clock passing midnight
    2026-09-15|Rotated the webhook signing key; the old one works until October
    2026-09-22|Load test reached 900 labels a second before the CPU saturated`,
  },
  'archive/journal': {
    entries: rows`date|note
    2025-02-11|Replaced cron with systemd timers on every host
    2025-04-03|Tried GraphQL for the dashboard and gave up over caching
    2025-06-19|The penetration test found an open redirect on the login page
    2025-10-07|Moved the office printer to its own VLAN`,
  },
  'incidents/2026-01-labels': incident(
    'Blank labels for three hours',
    'A font was missing from the slimmer container image.',
    rows`time|event
    07:10|The Hamburg warehouse reported empty barcodes
    10:05|Rolled back to the previous image`,
    ['Scan a rendered barcode in the smoke test', 'Pin the base image by digest'],
  ),
  'incidents/2026-03-database': incident(
    'Primary database out of disk',
    'An abandoned replication slot held back the write-ahead log.',
    rows`time|event
    02:40|Inserts began to fail on db1
    03:25|Dropped the slot and freed 410 GB`,
    ['Cap the log that a slot may retain', 'Remove slots when a replica is retired'],
  ),
  'incidents/2026-05-messages': incident(
    'Duplicate text messages',
    'The provider timed out after accepting, and we retried.',
    rows`time|event
    18:02|One recipient got the same message 47 times
    18:30|Paused the notifier`,
    ['Send an idempotency key with each message', 'Limit a phone number to six messages a day'],
  ),
  'incidents/2026-08-checkout': incident(
    'Checkout unreachable',
    'A DNSSEC key rollover left a stale record at the registrar.',
    rows`time|event
    11:15|Validating resolvers stopped answering
    13:50|Published the new DS record`,
    [
      'Monitor from outside with a validating resolver',
      'Credit affected merchants one day of fees',
    ],
  ),
  'depots/berlin': {
    hinweise: rows`id|text
    tor|Lastwagen über zwölf Tonnen benutzen die Einfahrt an der Südseite
    akku|Beschädigte Lithiumbatterien kommen in die rote Sandkiste
    winter|Streusalz liegt hinter der Laderampe`,
  },
  'depots/madrid': {
    avisos: rows`id|texto
    calor|En verano el reparto se detiene entre las dos y las cinco
    centro|Solo las furgonetas eléctricas pueden entrar en el centro
    llaves|Las llaves de repuesto están en la caja fuerte de recepción`,
  },
  'depots/osaka': {
    notes: rows`id|text
    redelivery|再配達の受付は午後七時までです
    cold|冷凍の荷物は第三倉庫で保管します
    typhoon|台風警報が出たら配送を中止します`,
  },
  'depots/almaty': {
    notes: rows`id|text
    customs|Таможенные декларации подаются до полудня
    fuel|Топливные карты выдаёт диспетчер
    frost|В сильный мороз сканеры хранят в тёплой комнате`,
  },
  'runbooks/failover.md': `# Database failover
## When
Fail over only if the primary has been unreachable for ten minutes.
## Promote the standby
Fence db1 first, then run pg_ctl promote on db2.
## Afterwards
Point PgBouncer at the new primary, and rebuild the old one with pg_rewind.
`,
  'runbooks/deploy.md': `# Deploying
## Canary
A release takes 5% of traffic for a quarter of an hour before it spreads.
## Rolling back
Run shipit revert with the service's name. Migrations are never reversed.
## Hotfixes
Branch from the release tag, and tell the incident channel.
`,
  'runbooks/printers.md': `# Thermal printers
## Faint print
Clean the head with isopropyl alcohol and raise the darkness to 22.
## Skipped labels
Hold the feed button until it blinks twice, which calibrates the gap sensor.
`,
  'onboarding.md': `# Your first week
## Accounts
Collect a hardware security key from the front desk.
## Local setup
Run make bootstrap, which seeds 500 fake shipments.
## Ride along
Every new engineer spends one day in a delivery van.
`,
  'style.md': `# Writing to customers
## Tone
Say what happened and what we will do. Apologise once.
## Dates
Spell out the month, since 03/04 is read differently abroad.
`,
}
