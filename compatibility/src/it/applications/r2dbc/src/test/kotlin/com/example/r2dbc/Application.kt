package com.example.r2dbc

import dev.idstarter.entity.GeneratedSequence
import java.time.Instant
import java.time.LocalDate
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.data.annotation.CreatedDate
import org.springframework.data.annotation.Id
import org.springframework.data.annotation.Version
import org.springframework.data.r2dbc.config.EnableR2dbcAuditing
import org.springframework.data.repository.kotlin.CoroutineCrudRepository

@EnableAutoConfiguration
@EnableR2dbcAuditing
class Application

data class Purchase(
    @Id @GeneratedSequence("key") val id: Long? = null,
    @GeneratedSequence("order") val orderNo: String? = null,
    val item: String = "tea",
)

interface Purchases : CoroutineCrudRepository<Purchase, Long>

/** Its key is the database's. */
class Ticket {
    @Id var id: Long? = null

    @GeneratedSequence("order") lateinit var ticketNo: String
}

data class Invoice(
    @Id val code: String,
    val branch: String?,
    val issuedOn: LocalDate,
    @GeneratedSequence("invoice", scope = ["branch"], date = "issuedOn") val invoiceNo: String? = null,
    @Version val version: Long = 0,
)

interface Invoices : CoroutineCrudRepository<Invoice, String>

class Audited(@Id @GeneratedSequence("key") var id: Long = 0, @CreatedDate var created: Instant? = null)

data class Draft(
    @Id @GeneratedSequence("key") val id: Long? = null,
    @GeneratedSequence("order", deferred = true) val orderNo: String? = null,
)
