package umatobi;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Speaks the program protocol for a bot's class. A bot's author need not read this. */
public final class Runner {
    private static final PrintStream LOG = System.err;

    public static void main(String[] arguments) {
        try {
            serve(Class.forName(arguments[0], false, Runner.class.getClassLoader()));
        } catch (InvocationTargetException | ExceptionInInitializerError wrapper) {
            report(wrapper.getCause());
        } catch (Throwable error) {
            report(error);
        }
        Runtime.getRuntime().halt(0);
    }

    private static void serve(Class<?> type) throws Exception {
        Method choose = method(type, "choose", Turn.class);
        Method main = method(type, "main", String[].class);
        // Since Java 25, `main` need neither be static nor take arguments.
        if (main == null) main = method(type, "main");
        if (choose == null && main != null) {
            Object program = Modifier.isStatic(main.getModifiers()) ? null : create(type);
            main.invoke(program, main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
            return;
        }
        if (choose == null) throw new NoSuchMethodError("add `String choose(Turn turn)` to " + type.getName());

        // The bot's own reading and printing must not touch the protocol.
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream replies = new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8");
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(LOG);

        Json game = Json.parse(requests.readLine());
        Method setup = method(type, "setup", Json.class);
        if (setup == null && !game.get("options").asString().isEmpty()) {
            throw new NoSuchMethodError("this bot has no `setup(Json game)` to read options");
        }
        Class.forName(type.getName());
        Method onGameEnd = method(type, "onGameEnd", Turn.class);
        boolean isStatic = Modifier.isStatic(choose.getModifiers()) && setup == null && onGameEnd == null;
        Object bot = isStatic ? null : create(type);
        boolean plays = setup == null || !Boolean.FALSE.equals(setup.invoke(bot, game));
        replies.print(!plays ? "unsupported\n" : onGameEnd == null ? "ready\n" : "ready results\n");
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            Turn turn = new Turn(line);
            if (turn.result == null) {
                replies.print(String.valueOf(choose.invoke(bot, turn)).replace('\n', ' ').concat("\n"));
            } else {
                onGameEnd.invoke(bot, turn);
                replies.print("ok\n");
            }
        }
    }

    private static Object create(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    /** Finds a method that is the class's own or inherited, and need not be public. */
    private static Method method(Class<?> type, String name, Class<?>... parameters) {
        if (type == null) return null;
        try {
            Method method = type.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException absent) {
            return method(type.getSuperclass(), name, parameters);
        }
    }

    /** Prints the error with the bot's own part of its trace. umatobi quotes the first line. */
    private static void report(Throwable error) {
        StackTraceElement[] own = Arrays.stream(error.getStackTrace())
                .filter(frame -> frame.getModuleName() == null && !frame.getClassName().startsWith("umatobi."))
                .limit(12)
                .toArray(StackTraceElement[]::new);
        String place = own.length == 0 ? "" : " at " + own[0].getFileName() + ":" + own[0].getLineNumber();
        String message = error.getMessage() == null ? "" : ": " + error.getMessage().replace('\n', ' ');
        LOG.println(error.getClass().getName() + place + message);
        for (StackTraceElement frame : own) LOG.println("  at " + frame);
        Runtime.getRuntime().halt(1);
    }
}
