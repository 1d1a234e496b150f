import type { Extension } from '../../engine/extension.ts'

export const extension: Extension = {
  traceCommit: async (...given) => (await import('./trace-commit.ts')).traceCommit(...given),
}
