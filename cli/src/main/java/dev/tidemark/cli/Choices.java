package dev.tidemark.cli;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an enum from its name in lower case with hyphens, and names the choices in that spelling when it cannot. */
abstract class Choices<E extends Enum<E>> implements ITypeConverter<E> {
    private final List<E> values;

    Choices(Class<E> type) {
        values = List.of(type.getEnumConstants());
    }

    @Override
    public E convert(String text) {
        return values.stream()
                .filter(value -> spell(value).equalsIgnoreCase(text.replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of "
                        + values.stream().map(Choices::spell).collect(Collectors.joining(", "))));
    }

    private static String spell(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
