package dev.idstarter.internal.mybatis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlEffectTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            INSERT    | INSERT t values (?)
            INSERT    | /* update */ insert ignore into t (`update`, last_update) values (?, 'update')
            INSERT    | with added as (insert into t values (?) returning id) select * from added
            INSERT    | insert into t select ? from u for update
            INSERT    | insert into t values (?) on conflict do nothing
            UPSERT    | insert into t values (?) on conflict (id) do update set a = ?
            UPSERT    | insert into t values (?) on duplicate key update a = ?
            UPSERT    | replace into t values (?)
            UPSERT    | merge into t key (id) values (?)
            UPSERT    | merge into t using u on t.id = u.id when not matched then insert (id) values (?)
            NO_INSERT | merge into t using u on t.id = u.id when matched then update set a = ?
            NO_INSERT | update t set a = ?; insert into audit values (?)
            NO_INSERT | select replace(a, 'x', 'y'), case when b then insert(a, 1, 2, 'x') end from t
            NO_INSERT | select * from t where a = 'insert into' -- insert into
            NO_INSERT | {call add_order(?)}
            """)
    void statementIsJudgedByItsKeywordsAlone(SqlEffect effect, String sql) {
        assertThat(SqlEffect.of(sql)).isEqualTo(effect);
    }
}
