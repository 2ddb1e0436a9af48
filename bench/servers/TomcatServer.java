import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.Context;
import org.apache.catalina.servlets.DefaultServlet;
import org.apache.catalina.session.StandardManager;
import org.apache.catalina.startup.Tomcat;

/**
 * Static files and a servlet on Tomcat. The mode {@code sessions} starts sessions that never expire, where the healthy
 * one lets them time out. {@code filling} asks for more files than the resource cache of 10 MiB holds.
 */
final class TomcatServer implements Server {
    private static final int POPULAR_FILES = 50, ALL_FILES = 3000, FILE_BYTES = 8000;

    private static final class Shop extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            HttpSession session = request.getSession();
            String seconds = request.getParameter("seconds");
            session.setAttribute("basket", new byte[1500]);
            if (seconds == null) session.invalidate();
            else session.setMaxInactiveInterval(Integer.parseInt(seconds));
            response.getWriter().println("Thank you.");
        }
    }

    @Override
    public int start(String mode) throws Exception {
        Path files = Files.createDirectories(Path.of("app")).toAbsolutePath();
        for (int i = 0; i < (mode.equals("filling") ? ALL_FILES : POPULAR_FILES); i++) {
            Files.write(files.resolve(i + ".txt"), new byte[FILE_BYTES]);
        }
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", LOOPBACK);
        Context context = tomcat.addContext("", files.toString());
        Tomcat.addServlet(context, "files", new DefaultServlet()).addMapping("/");
        Tomcat.addServlet(context, "shop", new Shop()).addMapping("/shop");

        // By default expired sessions are swept once a minute, which is longer than a run.
        StandardManager manager = new StandardManager();
        manager.setProcessExpiresFrequency(1);
        context.setManager(manager);
        tomcat.getEngine().setBackgroundProcessorDelay(1);
        tomcat.start();
        return tomcat.getConnector().getLocalPort();
    }

    @Override
    public Client connect(int port, String mode, int number) {
        return new Client() {
            private void get(String path) throws IOException {
                HttpURLConnection request = (HttpURLConnection) URI.create("http://" + LOOPBACK + ":" + port + path).toURL()
                        .openConnection(Proxy.NO_PROXY);
                request.setReadTimeout(60_000);
                try (InputStream body = request.getInputStream()) {
                    Server.require(body.readAllBytes().length > 0, "Tomcat sent nothing for " + path);
                }
            }

            @Override
            public void churn(int turn) throws IOException {
                get("/" + turn % POPULAR_FILES + ".txt");
                get("/shop?turn=" + turn);
            }

            @Override
            public void work(int unit) throws IOException {
                if (mode.equals("filling")) get("/" + unit % ALL_FILES + ".txt");
                else get("/shop?seconds=" + (mode.equals("sessions") ? -1 : 1));
            }

            @Override
            public void close() {}
        };
    }
}
