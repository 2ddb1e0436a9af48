import java.io.File;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Tomcat, serving the folder {@code app} on loopback. Commands: {@code port} and {@code redeploy}. */
public final class Container {
    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", new File("app").getAbsolutePath());
        context.addLifecycleListener(event -> {
            if (!event.getType().equals("before_start") || context.findChild("shop") != null) return;
            Tomcat.addServlet(context, "shop", "ShopServlet");
            context.addServletMappingDecoded("/*", "shop");
        });
        tomcat.start();
        Commands.serve(command -> {
            if (command.equals("redeploy")) context.reload();
            return tomcat.getConnector().getLocalPort();
        });
    }
}
