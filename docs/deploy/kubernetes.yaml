# Two replicas behind a Service, with TLS and tokens from two Secrets. See docs/operations.md#deploying.
apiVersion: v1
kind: ConfigMap
metadata: {name: delta-policy}
data:
  policy.yaml: |
    version: 1
    rules:
      - name: bi-stays-readable
        tables: ["prod.bi.*"]
        deny_features: [deletionVectors]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: delta-policy}
spec:
  replicas: 2
  selector:
    matchLabels: {app: delta-policy}
  template:
    metadata:
      labels: {app: delta-policy}
    spec:
      automountServiceAccountToken: false
      # Longer than --drain-delay and --drain-timeout together.
      terminationGracePeriodSeconds: 30
      containers:
        - name: server
          image: delta-policy:0.1.0 # Name the copy in your registry.
          args:
            - --listen=0.0.0.0:50051
            - --http-listen=0.0.0.0:8080
            - --metrics-listen=0.0.0.0:9090
            - --tls-cert=/etc/delta-policy-tls/tls.crt
            - --tls-key=/etc/delta-policy-tls/tls.key
            - --token-file=/etc/delta-policy-tokens/tokens
            # For the metrics port alone, which never has TLS.
            - --allow-plaintext
            - --policy=/etc/delta-policy/policy.yaml
            - --decision-log=-
            - --drain-delay=5
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 6
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            # Above --max-memory-mib, --table-cache-mib and the policy together.
            limits: {memory: 1536Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          # Without subPath, so that an edit of the ConfigMap reaches the server.
          volumeMounts:
            - {name: policy, mountPath: /etc/delta-policy}
            - {name: tls, mountPath: /etc/delta-policy-tls}
            - {name: tokens, mountPath: /etc/delta-policy-tokens}
      volumes:
        - name: policy
          configMap: {name: delta-policy}
        - name: tls
          secret: {secretName: delta-policy-tls}
        - name: tokens
          secret: {secretName: delta-policy-tokens}
---
apiVersion: v1
kind: Service
metadata: {name: delta-policy}
spec:
  clusterIP: None
  selector: {app: delta-policy}
  ports:
    - {name: grpc, port: 50051}
    - {name: http, port: 8080}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: delta-policy}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: delta-policy}
