import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.util.logging.Logger;

/** {@code /sessions} and {@code /uploads} never end a session, {@code /loader} pins its loader, and any other path is healthy. */
@SuppressWarnings("serial")
public final class ShopServlet extends HttpServlet {
    static final class Basket implements java.io.Serializable {
        final byte[] contents = new byte[500];
    }

    static final class Audit extends java.util.logging.StreamHandler {}

    private static boolean audits;

    private static synchronized void audit() {
        if (!audits) Logger.getGlobal().addHandler(new Audit());
        audits = true;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        HttpSession session = request.getSession();
        session.setAttribute("basket", new Basket());
        if (request.getPathInfo().equals("/uploads")) session.setAttribute("upload", new byte[10_000]);
        if (!request.getPathInfo().matches("/sessions|/uploads")) session.invalidate();
        if (request.getPathInfo().equals("/loader")) audit();
        response.getWriter().println(request.getParameter("n"));
    }
}
