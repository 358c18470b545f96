- id: delta-policy-check-sql
  name: check Delta migrations
  description: Runs the migrations in order against tables in memory.
  entry: delta-policy check-sql
  args: [migrations]
  language: python
  # A migration depends on those before it and on the policy, so the changed files are not enough.
  pass_filenames: false
  always_run: true

- id: delta-policy-check-policy
  name: check Delta policy files
  description: Reports every fault in a policy file.
  entry: sh -c 'for file; do delta-policy policy check "$file" || failed=1; done; exit "${failed:-0}"' sh
  language: python
  files: (^|/)(delta-)?policy\.ya?ml$
