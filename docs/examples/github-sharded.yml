# Splits a large project across four jobs, which fail only on faults that are not in the baseline.
name: smem-tidy
on: pull_request

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/smem-tidy@v0.1.0
        with:
          baseline: .smem-tidy-baseline.json
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
