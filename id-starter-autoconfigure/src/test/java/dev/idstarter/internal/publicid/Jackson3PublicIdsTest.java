package dev.idstarter.internal.publicid;

import dev.idstarter.PublicIds;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;

class Jackson3PublicIdsTest extends JacksonContract {

    @Override
    Mapper withModule(PublicIds ids) {
        return of(JsonMapper.builder().addModule(new Jackson3PublicIds(ids)).build());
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
            public String write(Object value) {
                return mapper.writeValueAsString(value);
            }

            @Override
            public <T> T read(String json, Class<T> type) {
                return mapper.readValue(json, type);
            }
        };
    }
}
