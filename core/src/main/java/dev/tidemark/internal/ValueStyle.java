package dev.tidemark.internal;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** The one Immutables style. Source retention keeps Immutables' annotations out of our users' builds. */
@Retention(RetentionPolicy.SOURCE)
@Value.Style(
        jdkOnly = true,
        overshadowImplementation = true,
        visibility = Value.Style.ImplementationVisibility.PACKAGE,
        defaults = @Value.Immutable(copy = false),
        allowedClasspathAnnotations = {SuppressWarnings.class, Nullable.class})
public @interface ValueStyle {}
