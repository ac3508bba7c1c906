import { explainFault } from '../../toon/explain'
import { DELIMITER_NAMES, type Header } from '../../toon/header'
import { countCells } from '../../toon/token'
import type { LintRule } from '../rule'

/** A table of at least this many rows, all wrong in the same way, gets one finding. */
const MIN_ROWS_TO_BLAME_HEADER = 3

export const rowWidth: LintRule = {
  code: 'row-width',
  summary:
    'A row has more or fewer cells than its header has fields. When every row is off alike, that is reported once.',
  example: {
    broken: 'log[1]{id,note}:\n  1,slow, then fine',
    repaired: 'log[1]{id,note}:\n  1,"slow, then fine"',
  },
  recover(reader, addFinding) {
    // Tables do not nest, so one run of like faults is open at a time. It ends with the table or
    // with a different row.
    let run: { starts: number[]; message: string } | undefined
    const flush = (isWholeTable: boolean): void => {
      if (!run) {
        return
      }
      const { starts, message } = run
      run = undefined
      const [first] = starts
      if (isWholeTable && first !== undefined && starts.length >= MIN_ROWS_TO_BLAME_HEADER) {
        const advice = `All ${starts.length} rows are like this, so check the header.`
        addFinding({ at: first, message: `${message} ${advice}` })
        return
      }
      for (const at of starts) {
        addFinding({ at, message })
      }
    }
    return {
      fault(fault) {
        if (fault.kind !== 'width') {
          return undefined
        }
        if (reader.isLineUnfixable) {
          return true
        }
        const { header, found, start, end } = fault
        const message = `${explainFault(fault, reader.text)} ${adviceFor(reader.text.slice(start, end), header, found)}`
        if (run?.message !== message) {
          flush(false)
        }
        run ??= { starts: [], message }
        run.starts.push(start)
        return true
      },
      checkCount(_header, found) {
        flush(run?.starts.length === found)
        return undefined
      },
    }
  },
}

function adviceFor(row: string, { width, delimiter }: Header, found: number): string {
  const other = Object.keys(DELIMITER_NAMES).find(
    (candidate) => width > 1 && countCells(row, 0, row.length, candidate) === width,
  )
  if (other) {
    return `It is split by the ${DELIMITER_NAMES[other]}, and the header by the ${DELIMITER_NAMES[delimiter]}.`
  }
  if (found === width + 1 && row.endsWith(delimiter)) {
    return `Remove the ${DELIMITER_NAMES[delimiter]} at its end.`
  }
  if (found > width) {
    return `Quote the cell that holds a ${DELIMITER_NAMES[delimiter]}.`
  }
  if (row.replaceAll('\\"', '').split('"').length % 2 === 0) {
    return 'A lone quote hides the delimiters after it.'
  }
  return 'Write null or "" for a missing cell.'
}
