package io.warmsort.bench.report;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.Strictness;
import io.warmsort.bench.Report;

/** A report with every run's time, to keep and to read again. */
public final class Json {
    private static final Gson GSON = new GsonBuilder()
            .setStrictness(Strictness.STRICT)
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .registerTypeHierarchyAdapter(
                    Enum.class, (JsonSerializer<Enum<?>>) (constant, _, _) -> new JsonPrimitive(constant.toString()))
            .create();

    private Json() {}

    public static String of(Report report) {
        return GSON.toJson(report) + "\n";
    }

    /** Refuses a text that is not a whole report. */
    public static Report parse(String text) {
        try {
            Report report = GSON.fromJson(text, Report.class);
            // Gson leaves a missing field null, and the tables read every field.
            var _ = Tables.of(report);
            return report;
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("it is not the whole JSON of a benchmark", e);
        }
    }
}
