package dev.idstarter.internal.mybatis;

import com.baomidou.mybatisplus.core.mapper.Mapper;
import com.baomidou.mybatisplus.core.metadata.TableFieldInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import dev.idstarter.internal.columns.MappedColumn;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.SequenceMember;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** The columns of the annotated members of a factory's MyBatis-Plus entities. Its mappers are added one by one. */
record MybatisPlusColumns(Configuration configuration, EntityIds ids) implements Supplier<List<MappedColumn>> {

    @Override
    public List<MappedColumn> get() {
        List<MappedColumn> columns = new ArrayList<>();
        for (Class<?> mapper : List.copyOf(configuration.getMapperRegistry().getMappers())) {
            Class<?> entity = ResolvableType.forClass(mapper).as(Mapper.class).resolveGeneric(0);
            TableInfo table = entity == null ? null : TableInfoHelper.getTableInfo(entity);
            for (SequenceMember member :
                    table == null ? List.<SequenceMember>of() : ids.members(table.getEntityType())) {
                TableInfo mapped = Objects.requireNonNull(table);
                String column = columnOf(mapped, member.property());
                if (column != null) {
                    columns.add(member.column(
                            configuration.getEnvironment().getDataSource(),
                            mapped.getTableName(),
                            column,
                            path -> columnOf(mapped, path)));
                }
            }
        }
        return columns;
    }

    private static @Nullable String columnOf(TableInfo table, String property) {
        return property.equals(table.getKeyProperty())
                ? table.getKeyColumn()
                : table.getFieldList().stream()
                        .filter(field -> field.getProperty().equals(property) && field.getTypeHandler() == null)
                        .map(TableFieldInfo::getColumn)
                        .findFirst()
                        .orElse(null);
    }
}
