-- AlterTable
ALTER TABLE "targets" ADD COLUMN     "checkBegunAt" TIMESTAMP(3),
ADD COLUMN     "checked" TEXT,
ADD COLUMN     "granted" TEXT,
ADD COLUMN     "survey" TEXT,
ADD COLUMN     "surveyDigest" TEXT,
ADD COLUMN     "verifyBegunAt" TIMESTAMP(3),
ADD COLUMN     "verifyFailure" TEXT;
