// The inputs in test/fixtures/pins, and the hashes of what each released version writes for them.
// Nothing here writes a hash file: a new version gets a new file, and an old file never changes.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import * as inputs2 from '../fixtures/pins/inputs-2.js'

const HASH_LENGTH = 8
/** Stands for a hash where a rule could not be applied, since that outcome is not frozen. */
const NOT_PINNED = '-'
/**
 * Both transforms write a value with the same code, so transform 2 takes a sample of the inputs.
 */
const SHARED_INPUT_STEP = 8

const inputs = new Map(readTable('inputs.tsv').map(([name, text]) => [name, text]))
const { scenarios, tools, toolInputs } = JSON.parse(readFixture('scenarios.json'))

/** Requests that hold one tool result, by the name that a scenario gives as its `api`. */
const REQUESTS = {
  openai: (name, content, input) =>
    JSON.stringify({
      messages: [
        { role: 'assistant', tool_calls: [{ id: 'a', function: { name, arguments: input } }] },
        { role: 'tool', tool_call_id: 'a', content },
      ],
    }),
  anthropic: (name, content) =>
    JSON.stringify({
      messages: [
        { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content }] },
      ],
    }),
  gemini: (name, json) => geminiRequest(name, `{"output":${json}}`),
  'gemini-wrapper': (name, json) => geminiRequest(name, `{"data":${json},"page":1}`),
}

/** Yields a label for each output whose hash is not the one in the file. */
export function* brokenPins(hashFile, rows) {
  const pinned = new Map(readTable(hashFile).map(([name, ...hashes]) => [name, hashes]))
  if (pinned.size !== rows.length) {
    yield `${hashFile} has ${pinned.size} rows, not ${rows.length}`
  }
  for (const { name, cases } of rows) {
    for (const [index, { label, write }] of cases.entries()) {
      const expected = pinned.get(name)?.[index]
      if (expected !== NOT_PINNED && hashOf(write()) !== expected) {
        yield `${name}: ${label}`
      }
    }
  }
}

/** One row for each JSON input, with a case for each level and layout. */
export function packingRows({ compress }) {
  const variants = ['tables', 'max'].flatMap((pack) =>
    ['toon', 'json'].map((format) => ({ pack, format })),
  )
  return [...inputs]
    .filter(([name]) => isJson(name))
    .map(([name, text]) => ({
      name,
      cases: variants.map((options) => ({
        label: `${options.pack} as ${options.format}`,
        write: () => compress(text, options).text,
      })),
    }))
}

/** One row for each tool name, and one for each input with a case for each scenario. */
export function transformRows(engine, transform) {
  const caseOf = (label, input, scenario) => ({
    label,
    write: () => rewritten(engine, transform, input, scenario),
  })
  const byTool = tools.map((tool) => ({
    name: `tool ${tool}`,
    cases: toolInputs.map((input) => caseOf(input, input, { tool, indent: 2 })),
  }))
  const byInput = [...inputs.keys()].map((name) => ({
    name,
    cases: scenarios
      .filter(({ only = '' }) => name.startsWith(only))
      .filter(({ api = '' }) => isJson(name) || !api.startsWith('gemini'))
      .map((scenario) => caseOf(scenario.name, name, scenario)),
  }))
  return [...byTool, ...byInput]
}

/** The rows for data inside text, for previews and for calls, and some of transform 1's. */
export function transform2Rows(engine) {
  const caseOf = (label, [tool, input], content, scenario) => ({
    label,
    write: () => {
      const body = Buffer.from(REQUESTS.openai(tool, content, JSON.stringify(input)))
      const settings = { transform: 2, hint: false, rules: [], ...scenario }
      const target = { owner: 'pins', failed: new Set() }
      const { pieces } = engine.rewriteLlmRequest(body, engine.openai, settings, target)
      return Buffer.concat(pieces).toString()
    },
  })
  const byText = (texts, textScenarios) =>
    Object.entries(texts).map(([name, text]) => ({
      name: `text ${name}`,
      cases: Object.entries(textScenarios).map(([label, scenario]) =>
        caseOf(label, ['lookup'], text, scenario),
      ),
    }))
  const answers = { table: inputs2.table, prose: `Found:\n${inputs2.table}`, log: inputs2.log }
  const byCall = inputs2.calls.map((call, index) => ({
    name: `call ${index + 1} ${call[0]}`,
    cases: Object.entries(answers).map(([label, text]) =>
      caseOf(label, call, text, { stash: 400 }),
    ),
  }))
  return [
    ...byText(inputs2.texts, inputs2.textScenarios),
    ...byCall,
    ...byText(inputs2.largeTexts, inputs2.largeScenarios),
    ...transformRows(engine, 2).filter(
      ({ name }, index) => name.startsWith('tool ') || index % SHARED_INPUT_STEP === 0,
    ),
  ]
}

export function hashOf(text) {
  return createHash('sha256').update(text).digest('hex').slice(0, HASH_LENGTH)
}

function rewritten(engine, transform, input, { tool, api = 'openai', rule, hint = false, indent }) {
  const text = inputs.get(input)
  const result = indent && isJson(input) ? JSON.stringify(JSON.parse(text), null, indent) : text
  const body = Buffer.from(REQUESTS[api](tool, result))
  const settings = { transform, hint, rules: rule ? [{ match: '*', ...rule }] : [] }
  const provider = engine[api.replace('-wrapper', '')]
  return Buffer.concat(engine.rewriteLlmRequest(body, provider, settings).pieces).toString()
}

function geminiRequest(name, response) {
  return `{"contents":[{"parts":[{"functionResponse":{"name":"${name}","response":${response}}}]}]}`
}

function isJson(inputName) {
  return !inputName.startsWith('not-json')
}

function readTable(file) {
  return readFixture(file)
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.split('\t'))
}

function readFixture(file) {
  return readFileSync(new URL(`../fixtures/pins/${file}`, import.meta.url), 'utf8')
}
