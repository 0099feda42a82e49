---
globals:
  pandoc:
    any: true
  utf8:
    any: true
