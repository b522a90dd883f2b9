- id: smem-tidy
  name: smem-tidy
  description: Find shared-memory faults in CUDA source
  entry: tool/integration/run-smem-tidy
  language: script
  files: \.cuh?$
  require_serial: true
- id: smem-tidy-fix
  name: smem-tidy --fix
  description: Find shared-memory faults in CUDA source, and fix those that have a fix
  entry: tool/integration/run-smem-tidy --fix
  language: script
  files: \.cuh?$
  require_serial: true
