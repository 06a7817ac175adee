id-starter:
  tags:
    key:
      store: custom
    order:
      store: custom
      prefix: "NO"
    slow:
      store: custom
      step: 1
      headroom: 0
  timeout: 20s
