import { customers } from './data.mjs'
import { table } from './measure.mjs'

const service = (name, port, more) => ({
  image: `registry.example/${name}:2.4`,
  replicas: 3,
  listen: { port, tls: { enabled: true, ciphers: ['aes128-gcm', 'chacha20'] } },
  resources: { requests: { cpu: '250m', memory: '256Mi' }, limits: { memory: '1Gi' } },
  ...more,
})

const config = {
  cluster: {
    region: 'eu-north',
    logging: {
      level: 'info',
      sinks: {
        file: { path: '/var/log/app' },
        remote: { url: 'https://logs.example/in', batch: 500 },
      },
    },
  },
  services: {
    shop: service('shop', 8080, {
      cache: { ttl_seconds: 60, backend: { kind: 'redis', pool: { min: 2, max: 20 } } },
    }),
    billing: service('billing', 8081, {
      retry: { attempts: 5, backoff: { first_ms: 200, factor: 2 } },
    }),
    mailer: service('mailer', 8082, { sender: { name: 'Shop', address: 'shop@example.com' } }),
  },
}

export async function run({ ask }) {
  const inputs = {
    '100 uniform customer records': customers(100),
    'A nested service config': config,
  }
  for (const [name, data] of Object.entries(inputs)) {
    const { formats } = JSON.parse(
      (await ask('/v1/compare?max_tokens=1000', JSON.stringify(data))).bytes,
    )
    const cheapestFirst = formats
      .filter(({ tokens }) => tokens !== null)
      .sort((a, b) => a.tokens - b.tokens)
    table(
      `${name} in each format that can hold it`,
      [
        'Format',
        'Tokens',
        'Ratio to TOON',
        'Rows in 1,000 tokens',
        'Characters to review one edit',
      ],
      cheapestFirst.map(({ format, tokens, ratio, rows_in_budget, review_chars }) => [
        format,
        tokens,
        ratio.toFixed(2),
        Array.isArray(data) ? rows_in_budget : '',
        review_chars,
      ]),
    )
  }
}
