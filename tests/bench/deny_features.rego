# The same rule as inputs.policy(), whose list of features arrives as data.denied_features.
package delta

violations contains feature if {
	startswith(lower(input.tableName), "prod.")
	some feature in input.proposed.protocol.writerFeatures
	feature in data.denied_features
}

decision := {"allowed": count(violations) == 0, "features": violations}
