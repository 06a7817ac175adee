package com.example.mybatis;

import dev.idstarter.entity.GeneratedSequence;
import java.util.List;
import java.util.Map;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.cursor.Cursor;

@Mapper
interface Purchases {

    String INTO = "insert into purchase (id, order_no) values ";
    String ROW = "(#{row.id}, #{row.orderNo})";
    String EACH = "<script>" + INTO + "<foreach item='row' separator=',' collection=";
    String END = ">" + ROW + "</foreach></script>";

    abstract class Keyed {
        @GeneratedSequence("key")
        Long id;
    }

    class Purchase extends Keyed {
        private String orderNo;
        Purchase replaces;

        @GeneratedSequence("order")
        String getOrderNo() {
            return orderNo;
        }

        void setOrderNo(String orderNo) {
            this.orderNo = orderNo;
        }
    }

    class Small {
        @GeneratedSequence("edge")
        int id;
    }

    /** As a Kotlin class with a {@code val} compiles. */
    class Fixed {
        @GeneratedSequence("key")
        final Long id;

        Fixed(Long id) {
            this.id = id;
        }
    }

    record Basket(List<Purchase> purchases) {}

    record Receipt(
            @GeneratedSequence("key") Long id,
            @GeneratedSequence("order") String orderNo) {}

    /** Dynamic, so the column is written only if it is set before the SQL is built. */
    @Insert("""
            <script>insert into purchase (id <if test='orderNo != null'>, order_no</if>)
            values (#{id} <if test='orderNo != null'>, #{orderNo}</if>)</script>""")
    void insert(Purchase purchase);

    @Insert(INTO + ROW)
    void insertNamed(@Param("row") Purchase purchase, @Param("note") String note);

    @Insert(INTO + ROW)
    void insertFromMap(Map<String, Object> parameters);

    @Insert(EACH + "'list'" + END)
    void insertList(List<Purchase> purchases);

    @Insert(EACH + "'array'" + END)
    void insertArray(Purchase[] purchases);

    @Insert(EACH + "'basket.purchases'" + END)
    void insertBasket(@Param("basket") Basket basket);

    @Insert("<script>" + INTO + "<foreach item='group' separator=',' collection='groups'>"
            + "<foreach item='row' separator=',' collection='group'>" + ROW + "</foreach></foreach></script>")
    void insertGroups(@Param("groups") List<List<Purchase>> groups);

    @Insert(INTO + "(#{id}, #{orderNo})")
    void insertReceipt(Receipt receipt);

    @Insert(EACH + "'receipts'" + END)
    void insertReceipts(@Param("receipts") List<Receipt> receipts);

    @Insert(INTO + "(#{id}, null)")
    void insertSmall(Small small);

    @Update("/* no update */ " + INTO + ROW)
    void insertAsUpdate(@Param("row") Purchase purchase);

    /** H2's form of {@code insert ... returning}. */
    String RETURNING = "select id, order_no from final table (" + INTO + "(#{id}, #{orderNo}))";

    @Select(RETURNING)
    Receipt insertAsSelect(Receipt receipt);

    @Select(RETURNING)
    Cursor<Receipt> insertAsCursor(Purchase purchase);

    @Update("merge into purchase (id, order_no) key (id) values (#{id}, #{orderNo})")
    void merge(Purchase purchase);

    @Select("select count(*) from purchase where id = #{id} or item = 'insert into'")
    int countLike(Purchase example);

    @Insert(INTO + "(#{id}, null)")
    void insertFixed(Fixed fixed);

    @Update("update purchase set order_no = #{orderNo} where id = #{id}")
    void update(Purchase purchase);

    @Select("select id, order_no from purchase order by id")
    List<Receipt> all();
}
