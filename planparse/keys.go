package planparse

// keySet is what the top-level keys of a JSON object say about it.
type keySet uint16

const (
	versionKey keySet = 1 << iota
	bodyKey           // only a plan has it
	statusKey         // a plan may have nothing else, but other JSON has it too
	commonKey
	stateKey
	stateFileKey
	schemasKey
	eventKey
	encryptedKey
	remoteKey
	foreignKey
)

var knownKeys = map[string]keySet{
	"format_version": versionKey,

	"planned_values": bodyKey, "resource_changes": bodyKey, "resource_drift": bodyKey, "output_changes": bodyKey,
	"deferred_changes": bodyKey, "action_invocations": bodyKey, "prior_state": bodyKey,

	"errored": statusKey, "applyable": statusKey, "complete": statusKey, "configuration": statusKey,

	"terraform_version": commonKey, "timestamp": commonKey, "variables": commonKey, "checks": commonKey, "relevant_attributes": commonKey,

	"values": stateKey, "lineage": stateFileKey, "provider_schemas": schemasKey, "@module": eventKey, "encrypted_data": encryptedKey,
	"remote_plan_format": remoteKey,
}

func (k *keySet) add(key []byte) {
	if kind, known := knownKeys[string(key)]; known {
		*k |= kind
	} else {
		*k |= foreignKey
	}
}

func (k keySet) hasAny(kinds keySet) bool { return k&kinds != 0 }

// mistake returns what the object is, or nil if it is a plan.
func (k keySet) mistake() error {
	switch versioned := k.hasAny(versionKey); {
	case k.hasAny(bodyKey) && versioned:
		return nil
	case k.hasAny(bodyKey):
		return errNoVersion
	case k.hasAny(stateFileKey):
		return errStateFile
	case k.hasAny(encryptedKey | remoteKey):
		return ErrSavedPlan
	case k.hasAny(schemasKey):
		return errSchemas
	case k.hasAny(eventKey):
		return errEvents
	case versioned && k.hasAny(stateKey), versioned && !k.hasAny(statusKey|foreignKey): // an empty state has only its versions
		return errState
	case versioned && !k.hasAny(foreignKey):
		return nil
	}
	return errOtherJSON
}
