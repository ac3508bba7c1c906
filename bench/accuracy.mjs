// How well a model reads each form. It asks look-ups, counts and comparisons whose answers are
// computed.
//
//   node bench/accuracy.mjs DIR --url https://api.openai.com/v1 --model NAME   (the key is OPENAI_API_KEY)
//   node bench/accuracy.mjs DIR --prompts OUT    writes each prompt to OUT, to be answered by other means;
//                                                run it again once OUT holds a .json beside each prompt
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parseArgs } from 'node:util'
import { compress } from '../dist/index.js'
import { percent, table } from './measure.mjs'
import { isRight, questionsAbout } from './questions.mjs'

const KINDS = ['look-up', 'count', 'comparison']
const FORMS = { json: { format: 'json' }, tables: { pack: 'tables' }, max: { pack: 'max' } }

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    url: { type: 'string' },
    model: { type: 'string' },
    prompts: { type: 'string' },
    questions: { type: 'string', default: '9' },
    'max-tokens': { type: 'string', default: '25000' },
    seed: { type: 'string', default: '1' },
  },
})
const [dir] = positionals
if (!dir || !(flags.prompts || (flags.url && flags.model))) {
  console.error('Usage: node bench/accuracy.mjs DIR (--url URL --model NAME | --prompts OUT)')
  process.exit(2)
}

const results = []
for (const file of readdirSync(dir).filter((name) => name.endsWith('.json'))) {
  const json = readFileSync(join(dir, file), 'utf8')
  const questions = questionsAbout(JSON.parse(json), {
    count: Number(flags.questions),
    kinds: KINDS,
    seed: Number(flags.seed),
  })
  if (questions.length === 0 || compress(json).baseline > Number(flags['max-tokens'])) {
    continue
  }
  for (const [form, options] of Object.entries(FORMS)) {
    const { text, tokens } = compress(json, options)
    const prompt = promptFor(text, questions)
    const reply = flags.prompts
      ? replyInFolder(`${basename(file, '.json')}.${form}`, prompt)
      : await ask(prompt)
    if (reply !== undefined) {
      const answers = answersIn(reply)
      const marks = questions.map((question, index) => ({
        kind: question.kind,
        isRight: isRight(answers[index + 1], question),
      }))
      results.push({ form, tokens, marks })
    }
  }
}

table(
  'Right answers',
  ['Form', 'Files', 'Tokens', ...KINDS, 'All'],
  Object.keys(FORMS).map((form) => {
    const own = results.filter((result) => result.form === form)
    const marks = own.flatMap((result) => result.marks)
    const score = (some) => `${some.filter((mark) => mark.isRight).length} of ${some.length}`
    const share =
      marks.length > 0
        ? ` (${percent(marks.filter((mark) => mark.isRight).length / marks.length)})`
        : ''
    const tokens = own.reduce((sum, result) => sum + result.tokens, 0)
    return [
      form,
      own.length,
      tokens,
      ...KINDS.map((kind) => score(marks.filter((mark) => mark.kind === kind))),
      score(marks) + share,
    ]
  }),
)

function promptFor(data, questions) {
  return [
    'Here is what a tool returned.',
    data,
    'Answer these questions from it. Reply with one JSON object from each number to its bare answer.',
    questions.map(({ text }, index) => `${index + 1}. ${text}`).join('\n'),
  ].join('\n\n')
}

async function ask(content) {
  const key = process.env.OPENAI_API_KEY
  const response = await fetch(`${flags.url.replace(/\/$/, '')}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model: flags.model, messages: [{ role: 'user', content }] }),
  })
  if (!response.ok) {
    throw new Error(`The endpoint answered ${response.status}: ${await response.text()}`)
  }
  return (await response.json()).choices[0].message.content ?? ''
}

function replyInFolder(name, prompt) {
  mkdirSync(flags.prompts, { recursive: true })
  writeFileSync(join(flags.prompts, `${name}.txt`), prompt)
  const replyFile = join(flags.prompts, `${name}.json`)
  return existsSync(replyFile) ? readFileSync(replyFile, 'utf8') : undefined
}

/** A reply that holds no JSON object gets every question wrong. */
function answersIn(reply) {
  const answer = reply.split('</think>').at(-1)
  try {
    return JSON.parse(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1))
  } catch {
    return {}
  }
}
