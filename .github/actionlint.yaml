# GitHub has this runner, and the pinned actionlint does not know it yet.
self-hosted-runner:
  labels: [ubuntu-26.04]
