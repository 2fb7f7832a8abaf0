# Both use the `bnet` on the search path, so that installing a hook compiles nothing.
- id: bnet-check
  name: bnet check
  description: Report errors, lints and failed checks in Boolean network models.
  entry: bnet check --format concise
  language: system
  files: \.(bnet|sif)$
- id: bnet-fmt
  name: bnet fmt
  description: Tidy the blanks in Boolean network models.
  entry: bnet fmt
  language: system
  files: \.bnet$
