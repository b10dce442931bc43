#include "lab/certificates.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>

#include "common/regex.hpp"
#include "execution/run_plan.hpp"

namespace lab {
namespace {

namespace fs = std::filesystem;
using language::InputError;

template <class Type, auto release>
using Owned = std::unique_ptr<Type, std::integral_constant<decltype(release), release>>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using Certificate = Owned<X509, X509_free>;
using Stream = Owned<BIO, BIO_free>;

constexpr const char* authority_file = "ca.pem";
constexpr const char* authority_key_file = "ca.key";
constexpr const char* certificate_file = "cert.pem";
constexpr const char* key_file = "cert.key";
constexpr const char* coordinator_name = "orchestrator lab";  // No node's name has a space.
constexpr int days_valid = 20 * 365;

struct Identity {
  Key key;
  Certificate certificate;
};

void require(bool done) {
  if (!done) throw std::runtime_error("OpenSSL could not make the keys");
}

Stream open_pem(const fs::path& file) {
  Stream stream(BIO_new_file(file.c_str(), "r"));
  if (stream) return stream;
  throw InputError(
      fmt::format("cannot read {}: {}; 'orchestrator certs' makes a lab's keys", file.string(), std::strerror(errno)));
}

Certificate read_certificate(const fs::path& file) {
  Certificate certificate(PEM_read_bio_X509(open_pem(file).get(), nullptr, nullptr, nullptr));
  if (!certificate) throw InputError(file.string() + " is not a certificate in PEM form");
  return certificate;
}

Key read_key(const fs::path& file) {
  std::array<char, 1> no_passphrase{};
  Key key(PEM_read_bio_PrivateKey(open_pem(file).get(), nullptr, nullptr, no_passphrase.data()));
  if (!key) throw InputError(file.string() + " is not a private key in PEM form, without a passphrase");
  if ((fs::status(file).permissions() & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none)
    throw InputError(fmt::format("others can read {0}; run 'chmod 600 {0}'", file.string()));
  return key;
}

// Never readable by others, not even for an instant.
void write_private(const fs::path& file, const std::function<int(BIO*)>& write) {
  const int descriptor = open(file.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const Stream stream(descriptor >= 0 ? BIO_new_fd(descriptor, BIO_CLOSE) : nullptr);
  if (!stream || write(stream.get()) != 1 || fsync(descriptor) != 0)
    throw InputError(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
}

void write_certificate(const fs::path& file, const Certificate& certificate) {
  write_private(file, [&](BIO* to) { return PEM_write_bio_X509(to, certificate.get()); });
}

void write_key(const fs::path& file, const Key& key) {
  write_private(
      file, [&](BIO* to) { return PEM_write_bio_PrivateKey(to, key.get(), nullptr, nullptr, 0, nullptr, nullptr); });
}

/// An authority if it has no `issuer`.
Identity new_identity(const std::string& name, const Identity* issuer, const char* uses) {
  Identity made{Key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")), Certificate(X509_new())};
  auto* certificate = made.certificate.get();
  const auto& signer = issuer != nullptr ? *issuer : made;
  const Owned<BIGNUM, BN_free> serial(BN_new());
  require(made.key && made.certificate && serial && BN_rand(serial.get(), 127, BN_RAND_TOP_ANY, BN_RAND_BOTTOM_ANY) &&
          BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) &&
          X509_set_version(certificate, X509_VERSION_3) && X509_set_pubkey(certificate, made.key.get()) &&
          X509_time_adj_ex(X509_getm_notBefore(certificate), -30, 0, nullptr) &&  // A Pi has no clock of its own.
          X509_time_adj_ex(X509_getm_notAfter(certificate), days_valid, 0, nullptr) &&
          X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_UTF8,
                                     reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) &&
          X509_set_issuer_name(certificate, X509_get_subject_name(signer.certificate.get())));
  X509V3_CTX context{};
  X509V3_set_ctx(&context, signer.certificate.get(), certificate, nullptr, nullptr, 0);
  const auto extend = [&](int kind, const char* value) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(X509V3_EXT_conf_nid(nullptr, &context, kind, value));
    require(extension && X509_add_ext(certificate, extension.get(), -1));
  };
  extend(NID_basic_constraints, issuer != nullptr ? "critical,CA:FALSE" : "critical,CA:TRUE,pathlen:0");
  extend(issuer != nullptr ? NID_ext_key_usage : NID_key_usage, uses);
  extend(NID_subject_key_identifier, "hash");
  extend(NID_authority_key_identifier, "keyid");
  require(X509_sign(certificate, signer.key.get(), EVP_sha256()) > 0);
  return made;
}

void write_credentials(const fs::path& folder, const Identity& authority, const std::string& name, const char* uses) {
  for (const auto* file : {authority_file, authority_key_file, certificate_file, key_file}) {
    if (fs::exists(folder / file))
      throw InputError(fmt::format("{} already holds keys ({}), and none is ever overwritten", folder.string(), file));
  }
  std::error_code cause;
  if (fs::create_directories(folder, cause)) fs::permissions(folder, fs::perms::owner_all);
  if (cause) throw InputError(fmt::format("cannot make {}: {}", folder.string(), cause.message()));
  const auto identity = new_identity(name, &authority, uses);
  write_certificate(folder / authority_file, authority.certificate);
  write_certificate(folder / certificate_file, identity.certificate);
  write_key(folder / key_file, identity.key);
}

}  // namespace

Credentials::Credentials(const fs::path& folder, Role role)
    : authority(folder / authority_file), certificate(folder / certificate_file), key(folder / key_file) {
  const auto trusted = read_certificate(authority);
  const auto own = read_certificate(certificate);
  if (X509_check_private_key(own.get(), read_key(key).get()) != 1)
    throw InputError(fmt::format("{} is not the key of {}", key.string(), certificate.string()));
  const Owned<X509_STORE, X509_STORE_free> store(X509_STORE_new());
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  require(
      store && check && X509_STORE_add_cert(store.get(), trusted.get()) &&
      X509_STORE_CTX_init(check.get(), store.get(), own.get(), nullptr) &&
      X509_STORE_CTX_set_purpose(check.get(), role == Role::node ? X509_PURPOSE_SSL_SERVER : X509_PURPOSE_SSL_CLIENT));
  if (X509_verify_cert(check.get()) != 1) {
    const int cause = X509_STORE_CTX_get_error(check.get());
    throw InputError(fmt::format("{} cannot be used: {}", certificate.string(),
                                 cause == X509_V_ERR_INVALID_PURPOSE && role == Role::coordinator
                                     ? "it is a node's, which may only offer a rig; use the lab's own folder"
                                     : X509_verify_cert_error_string(cause)));
  }
  std::array<char, 256> name{};
  X509_NAME_get_text_by_NID(X509_get_subject_name(own.get()), NID_commonName, name.data(), name.size());
  if (std::string_view(name.data()) != coordinator_name) node = name.data();
}

bool has_authority(const fs::path& folder) {
  return fs::exists(folder / authority_key_file);
}

void make_lab_keys(const fs::path& folder) {
  const auto authority = new_identity("orchestrator lab authority", nullptr, "critical,keyCertSign");
  write_credentials(folder, authority, coordinator_name, "serverAuth,clientAuth");
  write_key(folder / authority_key_file, authority.key);
  // A lab's folder is often a git repository.
  if (!fs::exists(folder / ".gitignore"))
    write_private(folder / ".gitignore", [](BIO* to) { return BIO_puts(to, "*.key\n") > 0; });
}

fs::path issue_node_keys(const fs::path& lab_folder, const std::string& node) {
  check_node_name(node);
  const Identity authority{read_key(lab_folder / authority_key_file), read_certificate(lab_folder / authority_file)};
  write_credentials(lab_folder / node, authority, node, "serverAuth");
  return lab_folder / node;
}

void check_node_name(const std::string& name) {
  static const common::Regex form(R"(\A[A-Za-z0-9][A-Za-z0-9._-]{0,62}\z)");
  if (form.search(name) && name != execution::local_node) return;
  throw InputError(fmt::format("'{}' cannot name a node: use up to 63 letters, digits, '-', '_' and '.', and not '{}'",
                               name, execution::local_node));
}

}  // namespace lab
