package dev.tidemark.testkit.replay.jinja;

import java.util.Map;

/**
 * A model after rendering.
 *
 * @param sql the compiled SQL
 * @param config the arguments of its {@code config} calls
 */
public record Rendered(String sql, Map<String, Object> config) {}
