// Where scripts/install-platform-packages.sh puts conda-forge's programs.
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const tool = (...path) => join(process.env.PLATFORMS_DIR ?? join(tmpdir(), 'perch-platforms'), ...path)
