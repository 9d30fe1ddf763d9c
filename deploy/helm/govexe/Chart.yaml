apiVersion: v2
name: govexe
description: Public projects as a chain of signed decisions on Cardano
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">= 1.27.0-0"
