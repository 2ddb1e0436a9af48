# The image "heaplapse" is built from the Containerfile beside this file. The application's image needs no change.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  selector:
    matchLabels:
      app: app
  template:
    metadata:
      labels:
        app: app
    spec:
      # One user for all, since only the JVM's user can read the recording.
      securityContext:
        runAsUser: 1000
        fsGroup: 1000
      volumes:
        # It outlives a container that is restarted, but not the pod. It has room for the run before too.
        - name: heaplapse
          emptyDir:
            sizeLimit: 1200Mi
      initContainers:
        - name: copy-agent
          image: heaplapse
          command: [cp, /usr/lib/libheaplapse-agent.so, /heaplapse/]
          volumeMounts:
            - { name: heaplapse, mountPath: /heaplapse }
      containers:
        - name: app
          image: app
          env:
            - name: JAVA_TOOL_OPTIONS
              value: "-Xmx2g -agentpath:/heaplapse/libheaplapse-agent.so=file=/heaplapse/app.lapse,overwrite=backup,keep=500m,interval=5m,pause-budget=0.2%,on-oom=on"
          resources:
            limits:
              # The heap, 512Mi for the JVM itself, and 2Gi for a dump of a heap that is full of small objects.
              memory: 4608Mi
          volumeMounts:
            - { name: heaplapse, mountPath: /heaplapse }
        - name: heaplapse
          image: heaplapse
          command: [heaplapse, watch, /heaplapse/app.lapse, --metrics, "0.0.0.0:9464", --memory, 512m]
          ports:
            - { name: heaplapse, containerPort: 9464 }
          resources:
            limits:
              memory: 1Gi
          volumeMounts:
            - { name: heaplapse, mountPath: /heaplapse }
