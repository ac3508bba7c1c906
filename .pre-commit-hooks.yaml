# pre-commit sets unstaged changes aside, so these hooks see what will be committed.
# They run the toon-edge that the project has installed; `--no` keeps npx from fetching one.
- id: toon-validate
  name: Validate TOON
  description: Finds every fault in TOON files.
  entry: npx --no -- toon-edge validate
  language: system
  files: (?i)\.toon$
- id: toon-fix
  name: Repair TOON
  description: Makes the repairs that change no value, and reports the faults that are left.
  entry: npx --no -- toon-edge validate --fix
  language: system
  files: (?i)\.toon$
