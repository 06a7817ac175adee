package dev.idstarter.internal.publicid;

import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.idstarter.PublicIds;

class Jackson2PublicIdsTest extends JacksonContract {

    @Override
    Mapper withModule(PublicIds ids) {
        return of(JsonMapper.builder().addModule(new Jackson2PublicIds(ids)).build());
    }

    @Override
    Mapper withoutModule() {
        return of(new JsonMapper());
    }

    @Override
    Class<? extends Exception> badInput() {
        return MismatchedInputException.class;
    }

    private static Mapper of(JsonMapper mapper) {
        return new Mapper() {
            @Override
            public String write(Object value) throws Exception {
                return mapper.writeValueAsString(value);
            }

            @Override
            public <T> T read(String json, Class<T> type) throws Exception {
                return mapper.readValue(json, type);
            }
        };
    }
}
