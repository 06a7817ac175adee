package com.example.r2dbc

import dev.idstarter.IdDataSource
import dev.idstarter.IdGenerationException
import dev.idstarter.IdGenerators
import java.time.LocalDate
import javax.sql.DataSource
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.runBlocking
import org.apache.ibatis.annotations.Insert
import org.apache.ibatis.session.SqlSessionFactory
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Assumptions.assumeTrue
import org.junit.jupiter.api.Test
import org.mybatis.spring.SqlSessionFactoryBean
import org.mybatis.spring.SqlSessionTemplate
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.boot.test.context.SpringBootTest
import org.springframework.context.annotation.Bean
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate
import org.springframework.data.r2dbc.mapping.event.BeforeConvertCallback
import org.springframework.data.relational.core.query.Query
import org.springframework.data.relational.core.sql.SqlIdentifier
import org.springframework.transaction.reactive.TransactionalOperator
import reactor.core.publisher.Mono
import reactor.core.scheduler.Schedulers

/** The counters are where the manual's `@IdDataSource` puts them. */
@SpringBootTest(classes = [Application::class, CountersRecipe::class, EntitiesTest.Extras::class])
class EntitiesTest(
    @param:Autowired val purchases: Purchases,
    @param:Autowired val invoices: Invoices,
    @param:Autowired val template: R2dbcEntityTemplate,
    @param:Autowired val generators: IdGenerators,
    @param:Autowired val witness: Witness,
) {
    /** An application's callback without an order. */
    class Witness : BeforeConvertCallback<Purchase> {
        @Volatile var last: Pair<Purchase, String>? = null

        override fun onBeforeConvert(entity: Purchase, table: SqlIdentifier): Mono<Purchase> {
            last = entity to Thread.currentThread().name
            return Mono.just(entity)
        }
    }

    class Extras {
        @Bean fun witness() = Witness()

        @Bean
        fun sessions(@IdDataSource database: DataSource) = SqlSessionFactoryBean().apply { setDataSource(database) }
    }

    interface PurchaseMapper {
        @Insert("insert into purchase values (#{id}, #{orderNo}, #{item})") fun insert(purchase: Purchase)
    }

    private val loop = Schedulers.newSingle("loop")

    @AfterEach
    fun cleanUp() {
        loop.dispose()
        template.delete(Query.empty(), Purchase::class.java).block()
    }

    private fun stored() = runBlocking { purchases.findAll().toList() }

    private fun save(purchase: Purchase) = runBlocking { purchases.save(purchase) }

    private fun <T : Any> onTheLoop(write: () -> Mono<T>) = Mono.defer(write).subscribeOn(loop)

    @Test
    fun everyInsertOfADataClassReturnsAndStoresAFilledCopy() {
        val blank = Purchase()

        val saved = runBlocking { purchases.saveAll(listOf(blank, blank)).toList() } +
            save(blank) +
            template.insert(blank).block()!! +
            template.insert(Purchase::class.java).using(blank).block()!!

        assertThat(blank).isEqualTo(Purchase())
        assertThat(saved).allMatch { it.id!! >= 1000 && it.orderNo!!.startsWith("NO") }
        assertThat(saved.map { it.orderNo }).doesNotHaveDuplicates()
        assertThat(stored()).isEqualTo(saved)
        assertThat(witness.last!!.first).isEqualTo(saved.last())
    }

    @Test
    fun aCopyKeepsItsIdsUnlessTheyAreCleared() {
        val first = save(Purchase())

        val changed = save(first.copy(item = "rice"))
        val second = save(first.copy(id = null, orderNo = null))

        assertThat(changed).isEqualTo(first.copy(item = "rice"))
        assertThat(second.orderNo).isNotNull().isNotEqualTo(first.orderNo)
        assertThat(stored()).containsExactly(changed, second)
    }

    @Test
    fun aLateinitVarIsFilledInPlaceBesideTheDatabasesKey() {
        val ticket = Ticket()

        assertThat(template.insert(ticket).block()).isSameAs(ticket)

        assertThat(ticket.id).isPositive()
        assertThat(template.select(Ticket::class.java).one().block()!!.ticketNo).startsWith("NO").isEqualTo(ticket.ticketNo)
    }

    @Test
    fun aVarIsFilledInPlaceAfterAuditingHasTakenItsEntityForNew() {
        val audited = Audited()

        template.insert(audited).block()

        assertThat(audited.id).isGreaterThanOrEqualTo(1000)
        assertThat(audited.created).isNotNull()
    }

    @Test
    fun mybatisFillsAValInPlace(@Autowired sessions: SqlSessionFactory) {
        sessions.configuration.addMapper(PurchaseMapper::class.java)
        val purchase = Purchase()

        SqlSessionTemplate(sessions).getMapper(PurchaseMapper::class.java).insert(purchase)

        assertThat(purchase.orderNo).startsWith("NO")
        assertThat(stored()).containsExactly(purchase)
    }

    @Test
    fun anInsertKeepsAPresetKeyAndFillsTheRest() {
        val saved = template.insert(Purchase(id = 7)).block()!!

        assertThat(saved.orderNo).startsWith("NO")
        assertThat(stored()).containsExactly(Purchase(7, saved.orderNo))
    }

    @Test
    fun anUpdateTakesNoIdForARowThatHasNone() {
        template.databaseClient.sql("insert into purchase values (7, null, 'tea')").then().block()
        val before = generators.get("order").nextLong()

        save(Purchase(id = 7, item = "rice"))

        assertThat(stored()).containsExactly(Purchase(7, null, "rice"))
        assertThat(generators.get("order").nextLong()).isEqualTo(before + 1)
    }

    @Test
    fun aWriteThatWouldStoreNothingOrNoNumberIsRefused() {
        assertThatThrownBy { save(Purchase(id = 0)) }
            .isInstanceOf(IdGenerationException::class.java)
            .hasMessageContainingAll("Purchase.id", "R2dbcEntityTemplate.insert")
        assertThatThrownBy { template.insert(Purchase::class.java).using(Purchase(id = 7)).block() }
            .hasMessageContainingAll("Purchase.orderNo", "insert(entity)")
        assertThat(stored()).isEmpty()
    }

    /** By reflection, since Spring Data R2DBC 3.5 has no upsert. */
    @Test
    fun anUpsertIsRefusedUntilEveryFieldIsSet() {
        val method = R2dbcEntityTemplate::class.java.methods.find { it.name == "upsert" && it.returnType == Mono::class.java }
        assumeTrue(method != null)
        fun upsert(purchase: Purchase) = (method!!.invoke(template, purchase) as Mono<*>).block()

        assertThatThrownBy { upsert(Purchase(id = 7)) }.hasMessageContainingAll("Purchase.orderNo", "R2dbcEntityTemplate.upsert")
        upsert(Purchase(7, "own"))

        assertThat(stored()).containsExactly(Purchase(7, "own"))
    }

    @Test
    fun aSeriesCountsByScopeAndDateAndAVersionMakesSaveInsert(): Unit = runBlocking {
        val day = LocalDate.now().minusYears(1)

        val saved = invoices.saveAll(listOf(Invoice("a", "MUM", day), Invoice("b", "DEL", day), Invoice("c", "MUM", day))).toList()
        val moved = invoices.save(saved[0].copy(branch = "DEL"))

        assertThat(saved.map { it.invoiceNo }).containsExactly("${day.year}/MUM/1", "${day.year}/DEL/1", "${day.year}/MUM/2")
        assertThat(invoices.findById("a")).isEqualTo(moved).isEqualTo(saved[0].copy(branch = "DEL", version = 2))
        assertThatThrownBy { template.insert(Invoice("d", null, day)).block() }.hasMessageContainingAll("Invoice.invoiceNo", "'branch' is null")
    }

    @Test
    fun theTransactionOutlastsTheMoveToAnotherThread(@Autowired transactions: TransactionalOperator) {
        val saved = transactions.execute { transaction -> template.insert(Purchase()).doOnNext { transaction.setRollbackOnly() } }.blockLast()!!

        assertThat(saved.orderNo).startsWith("NO")
        assertThat(stored()).isEmpty()
    }

    @Test
    fun onlyAWriteThatTakesAnIdLeavesItsThread() {
        fun threadOf(write: () -> Mono<Purchase>) = onTheLoop(write).map { witness.last!!.second }.block()

        assertThat(threadOf { template.insert(Purchase(7, "own")) }).startsWith("loop")
        assertThat(threadOf { template.update(Purchase(id = 7)) }).startsWith("loop")
        assertThat(threadOf { template.insert(Purchase()) }).startsWith("boundedElastic")
        assertThat(threadOf { template.insert(Purchase::class.java).using(Purchase()) }).startsWith("boundedElastic")
    }

    @Test
    fun aDraftIsNumberedOnRequest() {
        val draft = template.insert(Draft()).block()!!
        assertThat(template.selectOne(Query.empty(), Draft::class.java).block()!!.orderNo).isNull()

        val issued = template.update(generators.assign(draft)).block()!!

        assertThat(draft.orderNo).isNull()
        assertThat(issued.orderNo).startsWith("NO")
        assertThat(template.selectOne(Query.empty(), Draft::class.java).block()).isEqualTo(issued)
    }
}
