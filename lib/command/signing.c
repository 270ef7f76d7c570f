#include "signing.h"

#include "message.h"

#include <string.h>

/* One signature that is being made or checked. */
struct task {
    const struct variant *variant;
    rung_ed25519_key key;
    uint8_t public_key[RUNG_ED25519_PUBLIC_KEY_BYTES];
    uint8_t signature[RUNG_ED25519_SIGNATURE_BYTES];
    int status;
};

static void hash_piece(void *hasher, struct span piece) {
    (void)rung_sha512_update(hasher, piece.data, piece.len);
}

static bool hash_file(uint8_t digest[RUNG_SHA512_BYTES], const char *path, struct error *error) {
    rung_sha512_state hasher;
    (void)rung_sha512_init(&hasher);
    const bool ok = message_read(path, &(struct passes){&hasher, .first = hash_piece}, error);
    (void)rung_sha512_final(&hasher, digest);
    return ok;
}

/* The library has no streams for Ed25519ctx, so its message must come in one piece. */
static bool read_whole(struct task *task, consumer *consume, const char *path,
                       struct error *error) {
    const struct passes passes = {task, consume,
                                  .if_long = "a message with a context must be under 1 MiB, "
                                             "unless it is signed with --prehash"};
    return message_read(path, &passes, error);
}

/* ---- Signing ---- */

static void sign_in_context(void *state, struct span message) {
    struct task *task = state;
    task->status =
        rung_ed25519ctx_sign(task->signature, message.data, message.len, task->variant->context,
                             task->variant->context_len, &task->key);
}

/* A failure of either of these two shows in the status of rung_ed25519_signer_final. */
static void sign_piece(void *signer, struct span piece) {
    (void)rung_ed25519_signer_update(signer, piece.data, piece.len);
}

static void rewind_signer(void *signer) {
    (void)rung_ed25519_signer_rewind(signer);
}

static bool sign_task(struct task *task, const char *path, struct error *error) {
    const struct variant *variant = task->variant;
    if (variant->prehash) {
        uint8_t digest[RUNG_SHA512_BYTES];
        if (!hash_file(digest, path, error)) {
            return false;
        }
        task->status = rung_ed25519ph_sign(task->signature, digest, variant->context,
                                           variant->context_len, &task->key);
        return true;
    }
    if (variant->context_len > 0) {
        return read_whole(task, sign_in_context, path, error);
    }
    rung_ed25519_signer signer;
    (void)rung_ed25519_signer_init(&signer, &task->key);
    const struct passes passes = {&signer, sign_piece, rewind_signer, .second = sign_piece};
    const bool ok = message_read(path, &passes, error);
    task->status = rung_ed25519_signer_final(&signer, task->signature);
    return ok;
}

bool sign_file(uint8_t signature[64], const uint8_t seed[32], const char *path,
               const struct variant *variant, struct error *error) {
    struct task task = {.variant = variant};
    (void)rung_ed25519_expand(&task.key, task.public_key, seed);
    const bool was_read = sign_task(&task, path, error);
    rung_wipe(&task.key, sizeof task.key);
    if (!was_read) {
        return false;
    }
    if (task.status != RUNG_OK) {
        return FAIL(error, "%s",
                    task.status == RUNG_ERR_STREAM
                        ? "it changed while it was being signed, so there is no signature"
                        : rung_strerror(task.status));
    }
    memcpy(signature, task.signature, sizeof task.signature);
    return true;
}

/* ---- Verifying ---- */

static void verify_in_context(void *state, struct span message) {
    struct task *task = state;
    const struct variant *variant = task->variant;
    task->status = (variant->zip215 ? rung_ed25519ctx_verify_zip215 : rung_ed25519ctx_verify)(
        task->signature, message.data, message.len, variant->context, variant->context_len,
        task->public_key);
}

static void verify_piece(void *verifier, struct span piece) {
    (void)rung_ed25519_verifier_update(verifier, piece.data, piece.len);
}

static bool verify_task(struct task *task, const char *path, struct error *error) {
    const struct variant *variant = task->variant;
    if (variant->prehash) {
        uint8_t digest[RUNG_SHA512_BYTES];
        const bool ok = hash_file(digest, path, error);
        task->status = (variant->zip215 ? rung_ed25519ph_verify_zip215 : rung_ed25519ph_verify)(
            task->signature, digest, variant->context, variant->context_len, task->public_key);
        return ok;
    }
    if (variant->context_len > 0) {
        return read_whole(task, verify_in_context, path, error);
    }
    rung_ed25519_verifier verifier;
    (void)rung_ed25519_verifier_init(&verifier, task->signature, task->public_key);
    const bool ok = message_read(path, &(struct passes){&verifier, .first = verify_piece}, error);
    task->status = variant->zip215 ? rung_ed25519_verifier_final_zip215(&verifier)
                                   : rung_ed25519_verifier_final(&verifier);
    return ok;
}

enum status verify_file(const uint8_t signature[64], const uint8_t public_key[32], const char *path,
                        const struct variant *variant, struct error *error) {
    struct task task = {.variant = variant, .status = RUNG_ERR_SIGNATURE};
    memcpy(task.signature, signature, sizeof task.signature);
    memcpy(task.public_key, public_key, sizeof task.public_key);
    if (!verify_task(&task, path, error)) {
        return STATUS_ERROR;
    }
    if (task.status != RUNG_OK) {
        error_set(error, "the signature is not valid for this message and key");
        return STATUS_REJECTED;
    }
    return STATUS_OK;
}
