import { anyTranscript } from '../qoder/transcript.ts'
import { inApp } from '../shared/in-app.ts'

export const transcript = inApp(anyTranscript, () => ({ kind: 'desktop', name: 'QoderWork' }))
