import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Plays the highest legal move. */
public class Highest {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Pattern highest = Pattern.compile("\"legal\":\\[[0-9,]*?([0-9]+)\\]");
        input.readLine();
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Matcher legal = highest.matcher(line);
            legal.find();
            System.out.println(legal.group(1));
        }
    }
}
