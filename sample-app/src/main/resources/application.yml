id-starter:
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

spring:
  datasource:
    # Without WRITE_DELAY=0, H2 loses its last commits when the process is killed, and IDs repeat.
    url: jdbc:h2:file:./data/sample;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE
  jpa:
    hibernate.ddl-auto: update
    open-in-view: false
  mvc.problemdetails.enabled: true

management:
  endpoints.web.exposure.include: health, ids, metrics
  endpoint.health.show-details: always
  # Boot's own check waits for the database, and would hold up the whole reply while that hangs.
  health.db.enabled: false
