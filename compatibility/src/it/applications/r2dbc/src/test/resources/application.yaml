spring:
  r2dbc:
    url: r2dbc:h2:mem:///shop?options=DB_CLOSE_DELAY=-1
    username: sa
counters:
  jdbc-url: jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1
  username: sa
id-starter:
  tags:
    key:
      start: 1000
    order:
      prefix: "NO"
    invoice:
      strategy: series
      scope: [branch]
      format: "{yyyy}/{branch}/{number}"
