- id: swc-check
  name: swc check
  description: Verify workflows and prove their properties.
  language: python
  entry: swc check
  files: \.sw$|(^|/)\.swc/workflows/.*\.json$
  require_serial: true

- id: swc-fmt
  name: swc fmt
  description: Format .sw files.
  language: python
  entry: swc fmt
  files: \.sw$
  require_serial: true
