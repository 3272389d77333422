import java.lang.management.ManagementFactory;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.util.Arrays;
import java.util.Scanner;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** Times the JDK's provider, or Bouncy Castle's, on request. ../src/outside.rs has the protocol. */
public final class Driver {
    private static final int SAMPLES = 64;
    /** How long each operation runs before it is timed, so that it has been compiled. */
    private static final long WARM_UP_NS = 1_500_000_000L;
    /** The start of the operation's name, the signature's name, and ECDSA's curve. */
    private static final String[][] ALGORITHMS = {
        {"ed25519", "Ed25519", null},
        {"ed448", "Ed448", null},
        {"ecdsa_p256", "SHA256withECDSA", "secp256r1"},
        {"ecdsa_p384", "SHA384withECDSA", "secp384r1"},
        {"ecdsa_p521", "SHA512withECDSA", "secp521r1"},
    };

    private final Signature signer;
    private final Signature verifier;
    private final byte[][] messages = new byte[SAMPLES][64];
    private final byte[][] signatures = new byte[SAMPLES][];

    private Driver(Provider provider, String name, String curve) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(curve == null ? name : "EC", provider);
        if (curve != null) {
            generator.initialize(new ECGenParameterSpec(curve));
        }
        KeyPair pair = generator.generateKeyPair();
        signer = Signature.getInstance(name, provider);
        signer.initSign(pair.getPrivate());
        verifier = Signature.getInstance(name, provider);
        verifier.initVerify(pair.getPublic());
        for (int sample = 0; sample < SAMPLES; sample++) {
            Arrays.fill(messages[sample], (byte) sample);
            call(false, sample);
        }
        for (long number = 0, start = System.nanoTime(); System.nanoTime() - start < 2 * WARM_UP_NS; number++) {
            call(false, number);
            call(true, number);
        }
    }

    private void call(boolean verifies, long number) throws GeneralSecurityException {
        int sample = (int) (number % SAMPLES);
        (verifies ? verifier : signer).update(messages[sample]);
        if (!verifies) {
            signatures[sample] = signer.sign();
        } else if (!verifier.verify(signatures[sample])) {
            throw new GeneralSecurityException("a good signature was refused");
        }
    }

    public static void main(String[] arguments) throws GeneralSecurityException {
        boolean isJdk = arguments[0].equals("openjdk");
        Provider provider = isJdk ? Security.getProvider("SunEC") : new BouncyCastleProvider();
        Driver[] drivers = new Driver[ALGORITHMS.length];
        StringBuilder greeting = new StringBuilder(provider.getVersionStr());
        for (int index = 0; index < drivers.length; index++) {
            drivers[index] = new Driver(provider, ALGORITHMS[index][1], ALGORITHMS[index][2]);
            greeting.append(String.format(" %1$s_sign %1$s_verify", ALGORITHMS[index][0]));
        }
        System.out.println(greeting);
        for (Scanner requests = new Scanner(System.in); requests.hasNextInt(); ) {
            int operation = requests.nextInt();
            long first = requests.nextLong();
            long end = requests.nextLong();
            long begun = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            for (long number = first; number < end; number++) {
                drivers[operation / 2].call(operation % 2 == 1, number);
            }
            System.out.println(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - begun);
        }
    }
}
