// Compiles and runs the part of AppleScript that perch uses. As in the language, a word is a term where the dictionary
// in force has it and a variable elsewhere, and a loop's variable stands for a place in a list, not for what is there.

export class ScriptError extends Error {
  constructor(number, message, stage = 'execution') {
    super(`0:0: ${stage} error: ${message} (${number})`)
    this.number = number
  }
}

const RESERVED =
  `and count else end error every id if in is it item not number of on repeat return running set tell then
  to try whose with application front missing value true false linefeed`.split(/\s+/)
const CONSTANTS = { true: true, false: false, linefeed: '\n', 'missing value': null, '{ }': [] }
const RETURN = Symbol('return')
const isEqual = (a, b) => JSON.stringify(a).toLowerCase() === JSON.stringify(b).toLowerCase()

/**
 * `system.application(id)` gives `{ isRunning, terms, commands, get, set, send }`. `system.additions` has the commands
 * that need no application. A command is `{ parameters, run(direct, parameters) }`.
 */
export function runAppleScript(source, argv, system) {
  const words = `${source}\n`.match(/"(?:[^"\\]|\\.)*"|-?\d+|\w+|\S|\n/g)
  const variables = new Map()
  let [at, app, subject, result] = [0]

  const refuse = (what) => {
    throw new ScriptError(-2741, `Expected ${what} but found “${words[at]}”.`, 'syntax')
  }
  const sees = (phrase) => phrase.split(' ').every((word, index) => words[at + index]?.toLowerCase() === word)
  const take = (phrase) => {
    const isThere = sees(phrase)
    if (isThere) at += phrase.split(' ').length
    return isThere
  }
  const need = (phrase) => take(phrase) || refuse(phrase === '\n' ? 'end of line' : phrase)
  const longest = (phrases) => phrases.filter(sees).sort((a, b) => b.length - a.length)[0]
  const commands = () => ({ ...system.additions, ...app?.commands })
  const term = () => longest([...(app?.terms ?? []), ...Object.keys(commands())])
  function variable() {
    if (term() || RESERVED.includes(words[at]) || !/^[a-z]\w*$/i.test(words[at] ?? '')) refuse('variable name')
    return words[at++]
  }

  function command(name) {
    const [{ parameters = [], run }, owner] = [commands()[name], app?.commands[name] && app]
    const isOver = () => longest(['\n', ')', ...parameters])
    const direct = isOver() ? () => subject : operand()
    const given = []
    for (let key = longest(parameters); key && take(key); key = longest(parameters)) given.push([key, joined()])
    return () => {
      const values = [direct(), Object.fromEntries(given.map(([key, value]) => [key, value()]))]
      owner?.send()
      return run(...values)
    }
  }

  function property(name) {
    const owner = app
    const holder = take('of') ? operand() : () => subject
    return Object.assign(() => owner.get(holder(), name), { set: (value) => owner.set(holder(), name, value) })
  }

  function operand() {
    const constant = longest(Object.keys(CONSTANTS))
    if (constant && take(constant)) return () => CONSTANTS[constant]
    if (/^["\d-]/.test(words[at])) {
      const literal = JSON.parse(words[at++])
      return () => literal
    }
    if (take('it')) return () => subject
    if (take('(')) {
      const inner = expression()
      need(')')
      return inner
    }
    if (take('count of')) {
      const list = operand()
      return () => list().length
    }
    if (take('item')) {
      const [index, , list] = [operand(), need('of'), operand()]
      return () => list()[index() - 1] ?? fail(-1728, `Can’t get item ${index()}.`)
    }
    const owner = app
    if (owner && take('front window')) return () => owner.get(subject, 'windows')[0] ?? fail(-1719, 'Invalid index.')
    if (owner && take('window id')) {
      const id = operand()
      return () => owner.get(subject, 'windows').find((each) => owner.get(each, 'id') === id())
    }
    if (owner && take('every')) {
      const kind = term() ?? refuse('class name')
      take(kind)
      need('whose')
      const key = term() ?? words[at]
      const [, , wanted] = [take(key), need('is'), operand()]
      return () => owner.get(subject, `${kind}s`).filter((each) => isEqual(owner.get(each, key), wanted()))
    }
    const known = term()
    if (known && take(known)) return commands()[known] ? command(known) : property(known)
    const name = variable()
    if (sees('of')) return property(name)
    const read = () => (variables.get(name) ?? fail(-2753, `The variable ${name} is not defined.`))()
    return Object.assign(read, { set: (value) => variables.set(name, () => value) })
  }

  function joined() {
    const left = operand()
    const right = take('&') && joined()
    return right ? () => left() + right() : left
  }

  function comparison() {
    if (take('application id')) {
      const other = system.application(JSON.parse(words[at++]))
      need('is not running')
      return () => !other.isRunning()
    }
    const left = joined()
    if (!take('is')) return left
    const [isNot, right] = [take('not'), joined()]
    return () => isEqual(left(), right()) !== isNot
  }

  function expression() {
    const left = comparison()
    const right = take('and') && expression()
    return right ? () => left() && right() : left
  }

  function block(...ends) {
    const steps = []
    for (need('\n'); at < words.length && !longest(ends); need('\n')) if (!sees('\n')) steps.push(statement())
    return () => steps.some((step) => step() === RETURN) && RETURN
  }

  function blockOf(name) {
    const body = block(`end ${name}`)
    need(`end ${name}`)
    return body
  }

  function tell() {
    const outer = app
    let target = () => undefined
    if (take('application id')) app = system.application(JSON.parse(words[at++]))
    else target = operand()
    const body = take('to') ? statement() : blockOf('tell')
    app = outer
    return () => {
      const before = subject
      subject = target()
      const ending = body()
      subject = before
      return ending
    }
  }

  function statement() {
    if (take('tell')) return tell()
    if (take('if')) {
      const [test] = [expression(), need('then')]
      const body = sees('\n') ? blockOf('if') : statement()
      return () => test() && body()
    }
    if (take('repeat with')) {
      const [name, , list, body] = [variable(), need('in'), operand(), blockOf('repeat')]
      const turn = (_, index) => variables.set(name, () => list()[index]) && body() === RETURN
      return () => list().some(turn) && RETURN
    }
    if (take('try')) {
      const body = block('on error', 'end try')
      const [rescue] = [take('on error') ? block('end try') : () => {}, need('end try')]
      return () => {
        try {
          return body()
        } catch (error) {
          if (!(error instanceof ScriptError)) throw error
          return rescue()
        }
      }
    }
    if (take('set')) {
      const [place, , value] = [operand(), need('to'), expression()]
      return () => void (place.set ?? (() => fail(-10006, 'Can’t set that.')))(value())
    }
    if (take('error')) {
      const [text, number] = [joined(), take('number') ? operand() : () => -2700]
      return () => fail(number(), text())
    }
    const isReturn = take('return')
    const value = isReturn && sees('\n') ? () => undefined : expression()
    return () => {
      result = value()
      return isReturn && RETURN
    }
  }

  let main
  if (take('on run')) {
    variables.set(variable(), () => argv)
    main = blockOf('run')
  } else main = statement()
  need('\n')
  main()
  return result
}

export function fail(number, message) {
  throw new ScriptError(number, message)
}
