package dev.tidemark.databricks;

import dev.tidemark.live.Client;
import dev.tidemark.live.Fault;
import dev.tidemark.live.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.result.ResultProducers;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jdbi.v3.core.statement.TemplateEngine;

/** Sends SQL through a plain Jdbi handle. Jdbi does not parse it, since a name may look like a parameter. */
final class JdbiClient implements Client, SqlParser {
    @Override
    public List<Row> query(Connection connection, String sql, Exchange exchange) {
        try (Handle handle = Jdbi.create(connection)
                        .open()
                        .setTemplateEngine(TemplateEngine.NOP)
                        .setSqlParser(this);
                Query query = handle.createQuery(sql)) {
            query.getConfig(ResultProducers.class).allowNoResults(true);
            return query.addCustomizer(new StatementCustomizer() {
                        @Override
                        public void beforeExecution(PreparedStatement statement, StatementContext context)
                                throws SQLException {
                            exchange.prepare(statement);
                        }
                    })
                    .scanResultSet((result, context) -> exchange.read(result.get()));
        }
    }

    @Override
    public Fault fault(SQLException error) {
        return DatabricksFaults.of(error);
    }

    @Override
    public ParsedSql parse(String sql, StatementContext context) {
        return ParsedSql.builder().append(sql).build();
    }

    @Override
    public String nameParameter(String name, StatementContext context) {
        return name;
    }
}
