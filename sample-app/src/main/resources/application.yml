id-starter:
  # Everyone can read the two default keys in this file. A real application has no defaults, and keeps its keys secret.
  public-id-key: ${PUBLIC_ID_KEY:the-key-for-public-ids-of-the-sample-application}
  jdbc:
    initialize-schema: always
  web:
    enabled: true
  tags:
    user:
      step: 100
    TEST_NO:
      strategy: sharded-step
      prefix: "NO"
    REQ_MY:
      strategy: sharded-step
      prefix: "MY"
    tracking:
      format: "TRK-{number:7}"
      alphabet: base32
      check-digit: damm
      scramble-key: ${TRACKING_KEY:the-public-key-of-the-sample-application}
    invoice:
      strategy: series
      gapless: true
      scope: [shop]
      scope-formats: true
      format: "INV-{shop}-{yyyy}-{number:4}"

spring:
  datasource:
    # Without WRITE_DELAY=0, H2 loses its last commits when the process is killed, and IDs repeat.
    # It can also lose them once it writes over old parts of its file, which REUSE_SPACE=FALSE stops.
    url: jdbc:h2:file:./data/sample;WRITE_DELAY=0;REUSE_SPACE=FALSE;DB_CLOSE_ON_EXIT=FALSE
    # A request learns within seconds that the database is down, and not after Hikari's 30.
    hikari:
      connection-timeout: 3000
      validation-timeout: 1000
  jpa:
    hibernate.ddl-auto: update
    open-in-view: false
  mvc.problemdetails.enabled: true

management:
  endpoints.web.exposure.include: health, ids, metrics
  endpoint.health.show-details: always
  # Boot's own check waits for the database, and would hold up the whole reply while that hangs.
  health.db.enabled: false
