package main

// #cgo pkg-config: tughra
// #include <tughra.h>
import "C"

import (
	"runtime"
	"unsafe"
)

// Record is one Ed25519 signature to verify.
type Record struct{ PublicKey, Message, Signature []byte }

// Status is a refusal, or the reason why a call failed.
type Status C.tughra_status

func (status Status) Error() string {
	return C.GoString(C.tughra_status_message(C.tughra_status(status)))
}

func asError(status C.tughra_status) error {
	if status == C.TUGHRA_OK {
		return nil
	}
	return Status(status)
}

func pointer(bytes []byte) *C.uint8_t {
	return (*C.uint8_t)(unsafe.SliceData(bytes))
}

// Sign gives the Ed25519 signature of a message by the key of a seed.
func Sign(seed, message []byte) ([]byte, error) {
	var key *C.tughra_signing_key
	status := C.tughra_signing_key_from_seed(C.TUGHRA_ED25519, pointer(seed), C.size_t(len(seed)), &key)
	if status != C.TUGHRA_OK {
		return nil, Status(status)
	}
	defer C.tughra_signing_key_free(key)
	signature := make([]byte, C.TUGHRA_ED25519_SIGNATURE_BYTES)
	status = C.tughra_sign(key, pointer(message), C.size_t(len(message)), pointer(signature), C.size_t(len(signature)))
	return signature, asError(status)
}

// VerifyMany gives nil for each valid record, and the reason for each other. Its verdicts are crypto/ed25519's.
func VerifyMany(records []Record) ([]error, error) {
	// cgo passes a struct that holds Go pointers only if they are pinned.
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinned := func(bytes []byte) C.tughra_bytes {
		if len(bytes) == 0 {
			return C.tughra_bytes{}
		}
		pinner.Pin(&bytes[0])
		return C.tughra_bytes{data: pointer(bytes), len: C.size_t(len(bytes))}
	}
	inputs := make([]C.tughra_record, len(records))
	for i, record := range records {
		inputs[i] = C.tughra_record{
			public_key: pinned(record.PublicKey),
			message:    pinned(record.Message),
			signature:  pinned(record.Signature),
		}
	}

	statuses := make([]C.tughra_status, len(records))
	status := C.tughra_verify_many(C.TUGHRA_ED25519, C.TUGHRA_RULE_OPENSSL,
		unsafe.SliceData(inputs), C.size_t(len(inputs)), 1, unsafe.SliceData(statuses))
	if status < 0 {
		return nil, Status(status)
	}
	verdicts := make([]error, len(records))
	for i, status := range statuses {
		verdicts[i] = asError(status)
	}
	return verdicts, nil
}
