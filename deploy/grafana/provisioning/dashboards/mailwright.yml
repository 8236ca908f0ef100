apiVersion: 1
providers:
  - name: Mailwright
    folder: Mailwright
    type: file
    options:
      path: /etc/grafana/dashboards
